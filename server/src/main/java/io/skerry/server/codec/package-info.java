/** The byte-level vocabulary of everything that a node stores. */
@NullMarked
package io.skerry.server.codec;

import org.jspecify.annotations.NullMarked;
