package io.skerry.server.namespace;

import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;

/**
 * What the file protocols show of an inode. Times are nanoseconds since 1970.
 *
 * @param change grows with every change, whatever the clock does
 */
record Attributes(int mode, int uid, int gid, int links, long accessed, long modified, long changed, long change) {
    static Attributes fresh(int mode, BucketRow bucket, long now) {
        return new Attributes(mode, bucket.uid, bucket.gid, 1, now, now, now, 1);
    }

    Attributes modifiedAt(long now) {
        return new Attributes(mode, uid, gid, links, accessed, now, now, change + 1);
    }

    /** The three times are mostly equal, so two are stored as their difference in bits from the third. */
    void write(Encoder out) {
        out.number(mode).number(uid).number(gid).number(links).fixed(changed).number(accessed ^ changed)
                .number(modified ^ changed).number(change);
    }

    static Attributes read(Decoder in) {
        int mode = in.count();
        int uid = (int) in.number();
        int gid = (int) in.number();
        int links = in.count();
        long changed = in.fixed();
        return new Attributes(mode, uid, gid, links, in.number() ^ changed, in.number() ^ changed, changed,
                in.number());
    }
}
