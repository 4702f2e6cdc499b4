package io.skerry.sdk;

import io.skerry.api.BodyOptions;
import io.skerry.api.Checksum;
import io.skerry.api.ChecksumAlgorithm;
import io.skerry.api.ChecksumPlan;
import io.skerry.api.CompletedPart;
import io.skerry.api.Expected;
import io.skerry.api.Limits;
import io.skerry.api.ObjectInfo;
import io.skerry.api.ObjectMetadata;
import io.skerry.api.ObjectReader;
import io.skerry.api.PartInfo;
import io.skerry.api.Refusal;
import io.skerry.api.Store;
import io.skerry.api.StoreException;
import io.skerry.api.UploadRef;
import io.skerry.api.Writer;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One write of one object. Each body carries a CRC32C that the cluster checks before it publishes anything.
 *
 * <p>After UNAVAILABLE, a step is repeated only if doing it twice is the same as doing it once: a body whose commit
 * was not yet asked for, a part, or the completion of an upload. A put's commit is not such a step. It may have
 * happened, and a second one could undo another writer's change, or fail a condition that the first one met.
 */
final class Upload {
    static final long PART_BYTES = 16 << 20;
    /** A smaller body gains less from parts than their extra calls and digests cost. */
    static final long PARTS_ABOVE_BYTES = 4 * PART_BYTES;
    private static final ChecksumAlgorithm CHECKSUM = ChecksumAlgorithm.CRC32C;
    private static final ChecksumPlan PLAN = new ChecksumPlan(CHECKSUM, true);
    private static final int ATTEMPTS = 3;
    private static final long FIRST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private final Skerry skerry;
    private final Store store;
    private final String bucket;
    private final String key;
    private final PutOptions options;

    private interface Step<T> {
        T run() throws IOException;
    }

    /** Hands out the parts of an upload to its threads. */
    private interface Parts {
        /** Null after the last. */
        @Nullable
        Part next() throws IOException;
    }

    private record Part(int number, Body body) {}

    Upload(Skerry skerry, String bucket, String key, PutOptions options) {
        this.skerry = skerry;
        this.store = skerry.store();
        this.bucket = bucket;
        this.key = key;
        this.options = options;
    }

    ObjectInfo send(Body body) throws IOException {
        long size = body.size();
        Meter meter = new Meter(options.progress, size);
        if (size <= PARTS_ABOVE_BYTES) {
            return sendWhole(body, meter);
        }
        long partBytes = partBytesFor(size, PART_BYTES);
        AtomicInteger taken = new AtomicInteger();
        return sendParts(meter, () -> {
            int index = taken.getAndIncrement();
            long offset = index * partBytes;
            return offset >= size ? null : new Part(index + 1, body.slice(offset, Math.min(partBytes, size - offset)));
        });
    }

    /** Each part is held in memory until it is stored, so that it can be sent again. */
    ObjectInfo send(InputStream in) throws IOException {
        Meter meter = new Meter(options.progress, -1);
        Body first = readPart(in);
        return first.size() < PART_BYTES ? sendWhole(first, meter) : sendParts(meter, new StreamParts(first, in));
    }

    ObjectInfo copy(ObjectReader source) throws IOException {
        ObjectInfo original = source.info();
        long size = original.size();
        ObjectMetadata metadata = options.metadata.equals(ObjectMetadata.EMPTY)
                ? original.metadata()
                : options.metadata;
        Meter meter = new Meter(options.progress, size);
        if (size <= Limits.BODY_BYTES) {
            meter.add(size); // first, because a listener may yet cancel
            return store.objects().copy(source, bucket, key, metadata, options.write, options.precondition, null);
        }
        long partBytes = partBytesFor(size, 1L << 30);
        UploadRef upload = begin(metadata, original.checksum() == null ? null : PLAN);
        return completing(upload, () -> {
            List<CompletedPart> parts = new ArrayList<>();
            for (long offset = 0; offset < size; offset += partBytes) {
                long length = Math.min(partBytes, size - offset);
                parts.add(completed(store.uploads().copyPart(upload, parts.size() + 1, source, offset, length)));
                meter.add(length);
            }
            return parts;
        });
    }

    private ObjectInfo sendWhole(Body body, Meter meter) throws IOException {
        return write(body, meter, false,
                size -> store.objects().put(bucket, key, options.metadata, options.write, options.precondition, size));
    }

    private ObjectInfo sendParts(Meter meter, Parts parts) throws IOException {
        UploadRef upload = begin(options.metadata, PLAN);
        return completing(upload, () -> {
            Map<Integer, CompletedPart> done = new ConcurrentSkipListMap<>();
            skerry.threads().together(skerry.parallelism(), (isCaller, hasFailed) -> {
                Part part;
                while (!hasFailed.getAsBoolean() && (part = parts.next()) != null) {
                    int number = part.number();
                    done.put(number, completed(
                            write(part.body(), meter, true, size -> store.uploads().putPart(upload, number, size))));
                }
            });
            return List.copyOf(done.values());
        });
    }

    private <T> T write(Body body, Meter meter, boolean commitRepeats, Function<BodyOptions, Writer<T>> start)
            throws IOException {
        AtomicLong reported = new AtomicLong();
        for (int attempt = 1;; attempt++) {
            boolean repeats = false; // if no node takes the body at all, the client has used up its patience
            try (Writer<T> writer = start.apply(new BodyOptions(body.size(), false, CHECKSUM))) {
                repeats = true;
                MessageDigest digest = CHECKSUM.newDigest();
                AtomicLong sent = new AtomicLong();
                body.feed(bytes -> {
                    long reached = sent.addAndGet(bytes.remaining());
                    digest.update(bytes.duplicate());
                    writer.write(bytes);
                    if (reached > reported.get()) {
                        meter.add(reached - reported.getAndSet(reached));
                    }
                });
                repeats = commitRepeats;
                return writer.commit(new Expected(null, Checksum.of(CHECKSUM, digest.digest())));
            } catch (StoreException e) {
                pauseOrThrow(e, attempt, repeats);
            }
        }
    }

    private UploadRef begin(ObjectMetadata metadata, @Nullable ChecksumPlan plan) {
        return new UploadRef(bucket, key, store.uploads().create(bucket, key, metadata, options.write, plan).id());
    }

    private ObjectInfo completing(UploadRef upload, Step<List<CompletedPart>> parts) throws IOException {
        try {
            return complete(upload, parts.run());
        } catch (IOException | RuntimeException | Error e) {
            try {
                store.uploads().abort(upload);
            } catch (RuntimeException alsoFailed) {
                e.addSuppressed(alsoFailed);
            }
            throw e;
        }
    }

    private ObjectInfo complete(UploadRef upload, List<CompletedPart> parts) {
        StoreException unknown = null;
        for (int attempt = 1;; attempt++) {
            try {
                return store.uploads().complete(upload, parts, options.precondition, null, BodyOptions.UNKNOWN_SIZE);
            } catch (StoreException e) {
                unknown = e.refusal() == Refusal.UNAVAILABLE ? e : unknown;
                // Whatever a repeat is told, the attempt without an answer may have published the object.
                pauseOrThrow(unknown == null ? e : unknown, e.refusal().isTransient() ? attempt : ATTEMPTS, true);
            }
        }
    }

    private static void pauseOrThrow(StoreException failure, int attempt, boolean repeats) {
        Refusal refusal = failure.refusal();
        if (attempt == ATTEMPTS || !refusal.isTransient() || (refusal == Refusal.UNAVAILABLE && !repeats)) {
            throw failure;
        }
        LockSupport.parkNanos(FIRST_PAUSE_NANOS << (2 * (attempt - 1)));
    }

    /** A multiple of the least, so that parts end where chunks do. */
    private static long partBytesFor(long size, long least) {
        return ((size - 1) / (least * Limits.PARTS) + 1) * least;
    }

    private static CompletedPart completed(PartInfo part) {
        return new CompletedPart(part.number(), part.etag(), part.checksum());
    }

    private static Body readPart(InputStream in) throws IOException {
        return new Body.InMemory(ByteBuffer.wrap(in.readNBytes((int) PART_BYTES)));
    }

    private static final class StreamParts implements Parts {
        private final InputStream in;
        private @Nullable Body first;
        private int count;
        private boolean ended;

        StreamParts(Body first, InputStream in) {
            this.first = first;
            this.in = in;
        }

        @Override
        public synchronized @Nullable Part next() throws IOException {
            if (ended) {
                return null;
            }
            ended = true; // stays so if the read fails
            Body body = first == null ? readPart(in) : first;
            first = null;
            if (body.size() > 0 && count == Limits.PARTS) {
                throw new StoreException(Refusal.TOO_LARGE,
                        "A stream may have " + Limits.PARTS * PART_BYTES + " bytes: put a file instead");
            }
            ended = body.size() < PART_BYTES;
            return body.size() == 0 ? null : new Part(++count, body);
        }
    }
}
