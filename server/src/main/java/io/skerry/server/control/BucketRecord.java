package io.skerry.server.control;

import io.skerry.api.BucketSettings;
import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;

/**
 * A bucket's name, settings and shard, and its key wrapped by its tenant's key.
 *
 * @param id never reused; assigned when the bucket is created
 * @param generation the one in which its settings last changed
 */
@SuppressWarnings("ArrayRecordComponent")
public record BucketRecord(long id, String name, String tenant, long createdMillis, byte[] wrappedKey,
        BucketSettings settings, long generation, Home home) {
    private static final int FORMAT = 1;

    /**
     * Where the bucket's rows are.
     *
     * @param movingTo another shard, or 0
     * @param move the number of its present or last move. Later moves, of any bucket, have higher numbers.
     */
    public record Home(int shard, int movingTo, long move) {
        public static Home in(int shard) {
            return new Home(shard, 0, 0);
        }

        public boolean isMoving() {
            return movingTo != 0;
        }

        public boolean involves(int number) {
            return shard == number || movingTo == number;
        }

        /** Where it will be once any move has ended. */
        public int destination() {
            return isMoving() ? movingTo : shard;
        }
    }

    BucketRecord withId(long assigned) {
        return new BucketRecord(assigned, name, tenant, createdMillis, wrappedKey, settings, generation, home);
    }

    BucketRecord withSettings(BucketSettings changed, long changedIn) {
        return new BucketRecord(id, name, tenant, createdMillis, wrappedKey, changed, changedIn, home);
    }

    BucketRecord withHome(Home changed) {
        return new BucketRecord(id, name, tenant, createdMillis, wrappedKey, settings, generation, changed);
    }

    public BucketRecord rewrapped(byte[] wrapped) {
        return new BucketRecord(id, name, tenant, createdMillis, wrapped, settings, generation, home);
    }

    void write(Encoder out) {
        out.tag(FORMAT).number(id).text(name).text(tenant).number(createdMillis).bytes(wrappedKey)
                .flag(settings.dedup()).with(settings.protection(), Values::writeProtection)
                .named(settings.deviceClass()).number(generation)
                .number(home.shard()).number(home.movingTo()).number(home.move());
    }

    static BucketRecord read(Decoder in) {
        in.version("bucket name row", FORMAT);
        return new BucketRecord(in.number(), in.text(), in.text(), in.number(), in.bytes(),
                new BucketSettings(in.flag(), Values.readProtection(in), Values.readClass(in)), in.number(),
                new Home(in.count(), in.count(), in.number()));
    }

}
