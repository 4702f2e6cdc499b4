/** The Java client: calls a node over the native protocol. */
@NullMarked
package io.skerry.client;

import org.jspecify.annotations.NullMarked;
