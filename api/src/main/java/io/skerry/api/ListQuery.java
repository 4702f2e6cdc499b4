package io.skerry.api;

/**
 * What a listing page is to hold. An empty string leaves its field out.
 *
 * @param delimiter keys that have it after the prefix are rolled up into one common prefix, which ends with it
 * @param after only keys and common prefixes that sort after this are returned
 * @param limit the most entries and common prefixes together; more than {@link Limits#PAGE_ENTRIES} means that many
 */
public record ListQuery(String prefix, String delimiter, String after, int limit) {
    public static final ListQuery ALL = new ListQuery("", "", "", Limits.PAGE_ENTRIES);
}
