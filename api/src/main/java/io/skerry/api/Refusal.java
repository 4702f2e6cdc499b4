package io.skerry.api;

/** Why a call failed. Each protocol translates these in one exhaustive switch. */
public enum Refusal {
    NO_SUCH_BUCKET,
    NO_SUCH_KEY,
    NO_SUCH_UPLOAD,
    NO_SUCH_ACCESS_KEY,
    NO_SUCH_TENANT,
    BUCKET_EXISTS,
    BUCKET_NOT_EMPTY,
    TOO_MANY_BUCKETS,
    INVALID_BUCKET_NAME,
    KEY_TOO_LONG,
    METADATA_TOO_LARGE,
    /** A body is over {@link Limits#BODY_BYTES}. */
    TOO_LARGE,
    /** A body is not of its declared size. */
    INCOMPLETE_BODY,
    /** A body does not have the expected MD5. */
    BAD_DIGEST,
    /** A body does not have the expected checksum. */
    BAD_CHECKSUM,
    PRECONDITION_FAILED,
    /** A listed part is missing, or has another ETag or checksum. */
    INVALID_PART,
    INVALID_PART_ORDER,
    PART_TOO_SMALL,
    /** A value is malformed or out of range. */
    INVALID_ARGUMENT,
    /** The values are each valid, but do not go together. */
    INVALID_REQUEST,
    NO_SUCH_VERSION,
    /** The version that was named is a delete marker. */
    IS_DELETE_MARKER,
    /** A retention or a legal hold forbids this. */
    LOCKED,
    /** The bucket's versioning, object lock or exports forbid this setting. */
    INVALID_BUCKET_STATE,
    MALFORMED_POLICY,
    INVALID_TAG,
    /** The bucket's ownership is enforced, so it takes no ACL. */
    ACLS_DISABLED,
    ACL_CONFLICTS_WITH_OWNERSHIP,
    NO_SUCH_NAMED_KEY,
    /** An append does not start at the end of its object. */
    WRONG_OFFSET,
    TOO_MANY_PARTS,
    INVALID_TOKEN,
    EXPIRED_TOKEN,
    /** The change would take the bucket past its quota. */
    QUOTA_EXCEEDED,
    /** The files of a bucket that has had versioning cannot be changed. */
    READ_ONLY,
    NO_SUCH_EXPORT,
    /** A directory has no such name. */
    NO_SUCH_FILE,
    /** An inode is gone. */
    STALE_FILE,
    FILE_EXISTS,
    INVALID_NAME,
    NOT_DIRECTORY,
    IS_DIRECTORY,
    /** A file is not of the type that the call is for. */
    WRONG_TYPE,
    DIRECTORY_NOT_EMPTY,
    TOO_MANY_LINKS,
    TOO_MANY_LOCKS,
    NO_SUCH_ATTRIBUTE,
    /** Only a file's owner, or root, may do this. */
    NOT_PERMITTED,
    /** Another open of the file forbids this one. */
    SHARE_DENIED,
    /** Clients may yet reclaim opens that would forbid this: try again later. */
    IN_GRACE,
    /** There is nothing to reclaim. */
    NO_GRACE,
    LEASE_LOST,
    /** A write was sent under a fence that has since been raised. */
    FENCED,
    /** The caller may not do this. */
    DENIED,
    /** There is no room for more data. Reads and deletes still work. */
    OUT_OF_SPACE,
    /** The store is overloaded and did nothing: try again later. */
    BUSY,
    /** The bucket is moving to another shard, and nothing was done: try again. */
    MOVING,
    /** The store could not answer. A change may or may not have happened. */
    UNAVAILABLE,
    /** Stored bytes failed their check, and no good copy was found. */
    DAMAGED;

    /** Whether the same call may succeed if it is made again later, with nothing else changed. */
    public boolean isTransient() {
        return this == BUSY || this == MOVING || this == UNAVAILABLE;
    }
}
