package io.skerry.server.control;

import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;

/**
 * A bucket's name, its shard, and its key wrapped by its tenant's key.
 *
 * @param id never reused; assigned when the bucket is created
 */
@SuppressWarnings("ArrayRecordComponent")
public record BucketRecord(long id, String name, String tenant, int shard, long createdMillis, boolean dedup,
        byte[] wrappedKey) {
    private static final int FORMAT = 1;

    BucketRecord withId(long assigned) {
        return new BucketRecord(assigned, name, tenant, shard, createdMillis, dedup, wrappedKey);
    }

    void write(Encoder out) {
        out.tag(FORMAT).number(id).text(name).text(tenant).number(shard).number(createdMillis).flag(dedup)
                .bytes(wrappedKey);
    }

    static BucketRecord read(Decoder in) {
        in.version("bucket name row", FORMAT);
        return new BucketRecord(in.number(), in.text(), in.text(), in.count(), in.number(), in.flag(), in.bytes());
    }
}
