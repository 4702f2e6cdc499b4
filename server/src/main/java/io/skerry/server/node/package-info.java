/** Puts a storage node together from its data folder. */
@NullMarked
package io.skerry.server.node;

import org.jspecify.annotations.NullMarked;
