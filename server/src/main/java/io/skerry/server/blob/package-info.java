/** Pieces of opaque bytes in append-only segment files. {@link io.skerry.server.blob.Device} is the way in. */
@NullMarked
package io.skerry.server.blob;

import org.jspecify.annotations.NullMarked;
