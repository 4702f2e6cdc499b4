package io.skerry.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One page of a listing.
 *
 * @param next the last key or common prefix of this page if more follow, else null. A page of limit 0 has none.
 */
public record Page<T>(List<T> entries, List<String> commonPrefixes, @Nullable String next) {}
