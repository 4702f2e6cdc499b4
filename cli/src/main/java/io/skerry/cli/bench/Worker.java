package io.skerry.cli.bench;

import io.skerry.api.BodyOptions;
import io.skerry.api.Expected;
import io.skerry.api.ObjectInfo;
import io.skerry.api.ObjectMetadata;
import io.skerry.api.ObjectReader;
import io.skerry.api.ObjectStore;
import io.skerry.api.Precondition;
import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.api.Writer;
import io.skerry.cli.transfer.ReadRoom;
import java.io.IOException;
import java.util.concurrent.ThreadLocalRandom;

/** One call at a time, on keys of its own, so that it knows what each must hold. */
final class Worker {
    private final ObjectStore objects;
    private final String bucket;
    private final String prefix;
    private final long size;
    private final Payloads payloads;
    private final ReadRoom room;
    /** The body of each key. Once all are in use, the oldest is overwritten. */
    private final int[] bodies;
    private long puts;

    Worker(ObjectStore objects, String bucket, String prefix, long size, int keys, Payloads payloads, ReadRoom room) {
        this.objects = objects;
        this.bucket = bucket;
        this.prefix = prefix;
        this.size = size;
        this.payloads = payloads;
        this.room = room;
        bodies = new int[keys];
    }

    /** Makes one call, and returns how long it took, in nanoseconds. The first is always a put. */
    long call(Mix mix) throws IOException {
        return puts == 0 || mix.drawsPut() ? put() : get();
    }

    private long put() {
        int key = (int) (puts % bodies.length);
        bodies[key] = payloads.draw();
        long startNanos = System.nanoTime();
        try (Writer<ObjectInfo> writer = objects.put(bucket, prefix + key, ObjectMetadata.EMPTY, Precondition.NONE,
                new BodyOptions(size, false, null))) {
            payloads.write(bodies[key], size, writer);
            writer.commit(Expected.NOTHING);
        }
        puts++;
        return System.nanoTime() - startNanos;
    }

    private long get() throws IOException {
        int key = ThreadLocalRandom.current().nextInt((int) Math.min(puts, bodies.length));
        Payloads.Check check = payloads.check(bodies[key]);
        room.take(size);
        long startNanos = System.nanoTime();
        try (ObjectReader reader = objects.open(bucket, prefix + key)) {
            reader.transferTo(0, reader.info().size(), check);
        } finally {
            room.give(size);
        }
        if (!check.sawWhole(size)) {
            throw new StoreException(Refusal.DAMAGED, "The object " + prefix + key + " read back with other bytes");
        }
        return System.nanoTime() - startNanos;
    }
}
