/** Helpers that Skerry's modules share. They are no part of the SDK, and may change in any release. */
@NullMarked
package io.skerry.api.internal;

import org.jspecify.annotations.NullMarked;
