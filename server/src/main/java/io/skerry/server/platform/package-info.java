/** What the JVM and the operating system offer, where Java has no plain way to ask. */
@NullMarked
package io.skerry.server.platform;

import org.jspecify.annotations.NullMarked;
