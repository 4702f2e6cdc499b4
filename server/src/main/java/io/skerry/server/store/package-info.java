/** The local {@link io.skerry.api.Store}: the read and write paths over the groups and the pieces. */
@NullMarked
package io.skerry.server.store;

import org.jspecify.annotations.NullMarked;
