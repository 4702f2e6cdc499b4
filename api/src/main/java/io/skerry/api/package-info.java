/** The interfaces to Skerry's data, their value types and errors. Start at {@link io.skerry.api.Store}. */
@NullMarked
package io.skerry.api;

import org.jspecify.annotations.NullMarked;
