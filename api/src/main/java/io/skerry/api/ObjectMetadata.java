package io.skerry.api;

import java.util.Map;

/**
 * Text stored with an object. The store does not interpret it, and does not encrypt it.
 *
 * @param headers content headers such as {@code content-type}, by lower-case name
 * @param user the user's own pairs, by lower-case name without a protocol's prefix
 */
public record ObjectMetadata(Map<String, String> headers, Map<String, String> user) {
    public static final ObjectMetadata EMPTY = new ObjectMetadata(Map.of(), Map.of());

    public ObjectMetadata {
        headers = Map.copyOf(headers);
        user = Map.copyOf(user);
    }
}
