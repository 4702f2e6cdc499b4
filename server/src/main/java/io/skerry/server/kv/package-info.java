/** Sorted rows of bytes: all that a state machine knows of storage. */
@NullMarked
package io.skerry.server.kv;

import org.jspecify.annotations.NullMarked;
