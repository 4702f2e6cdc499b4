package io.skerry.server.fabric;

/**
 * One kind of call. A code's meaning never changes: 1 to 31 are the metadata groups', and 32 to 255 the rest.
 *
 * @param name labels its metrics
 */
public record Service(int code, String name, Lane lane) {
    /** Lanes have connections of their own, so that no vote or look-up waits behind megabytes of data. */
    public enum Lane {
        QUICK,
        BULK
    }
}
