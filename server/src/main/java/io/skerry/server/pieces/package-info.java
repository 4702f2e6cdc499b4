/** Sealed blobs as copies or coded pieces on the cluster's devices. Nothing here holds a key. */
@NullMarked
package io.skerry.server.pieces;

import org.jspecify.annotations.NullMarked;
