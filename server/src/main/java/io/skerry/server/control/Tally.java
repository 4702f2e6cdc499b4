package io.skerry.server.control;

/** The control group's counters, each a row of its own that starts at 0. They are stored by name. */
public enum Tally {
    /** The commands that changed anything. */
    CHANGES,
    BUCKETS,
    ACCESS_KEYS,
    TENANTS,
    NAMED_KEYS,
    /** In the options of buckets and the policies of keys. */
    OPTION_BYTES,
    LEASES,
    EXPORTS,
    /** The commands that changed any export. */
    EXPORT_CHANGES,
    LAST_BUCKET,
    LAST_DEVICE,
    LAST_SHARD,
    LAST_MOVE,
    LAST_DESTRUCTION,
    /** Grows with every step of a rotation. */
    KEY_CHANGES,
    /** Grows with whatever changes where pieces belong: the members, their devices, or a bucket's settings. */
    GENERATION,
    /** The generation in which the members or their devices last changed. */
    MEMBERS_GENERATION,
    /** The cluster's {@link FeatureLevel}. */
    FEATURE_LEVEL
}
