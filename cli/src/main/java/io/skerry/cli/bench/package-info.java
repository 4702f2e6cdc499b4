/** A load that measures a cluster through the native protocol. */
@NullMarked
package io.skerry.cli.bench;

import org.jspecify.annotations.NullMarked;
