package io.skerry.server.namespace;

import io.skerry.api.file.Share;
import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import java.util.Arrays;

/**
 * A byte-range lock, or what an open denies to others. It counts for as long as its lease lives, which the proposer
 * knows and the shard does not.
 */
@SuppressWarnings("ArrayRecordComponent")
public record Claim(long lease, byte[] owner, long first, long last, Kind kind) {
    /** Stored by position, so new kinds go last. */
    public enum Kind {
        SHARED,
        EXCLUSIVE,
        DENY_READS,
        DENY_WRITES,
        DENY_BOTH
    }

    /** For a share that denies something, or for giving up whatever its owner denied. */
    public static Claim denying(long lease, byte[] owner, Share share) {
        Kind kind = !share.deniesReads() ? Kind.DENY_WRITES : share.deniesWrites() ? Kind.DENY_BOTH : Kind.DENY_READS;
        return new Claim(lease, owner, 0, -1, kind);
    }

    public boolean denies(Share share) {
        return !isLock()
                && ((share.reads() && kind != Kind.DENY_WRITES) || (share.writes() && kind != Kind.DENY_READS));
    }

    public boolean isLock() {
        return kind == Kind.SHARED || kind == Kind.EXCLUSIVE;
    }

    public boolean hasOwnerOf(Claim other) {
        return lease == other.lease && isLock() == other.isLock() && Arrays.equals(owner, other.owner);
    }

    public boolean blocks(Claim other) {
        return isLock() && other.isLock() && (kind == Kind.EXCLUSIVE || other.kind == Kind.EXCLUSIVE)
                && overlaps(other) && !hasOwnerOf(other);
    }

    /** Under whichever lease. */
    boolean isSameLockAs(Claim other) {
        return kind == other.kind && first == other.first && last == other.last && Arrays.equals(owner, other.owner);
    }

    boolean overlaps(Claim other) {
        return Long.compareUnsigned(first, other.last) <= 0 && Long.compareUnsigned(other.first, last) <= 0;
    }

    Claim withRange(long newFirst, long newLast) {
        return new Claim(lease, owner, newFirst, newLast, kind);
    }

    void write(Encoder out) {
        out.fixed(lease).bytes(owner).number(first).number(last).position(kind);
    }

    static Claim read(Decoder in) {
        return new Claim(in.fixed(), in.bytes(), in.number(), in.number(), in.among(Kind.values()));
    }
}
