package io.skerry.system.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.skerry.api.BodyOptions;
import io.skerry.api.BucketOption;
import io.skerry.api.BucketSettings;
import io.skerry.api.Checksum;
import io.skerry.api.ChecksumAlgorithm;
import io.skerry.api.ClusterStatus;
import io.skerry.api.Expected;
import io.skerry.api.ObjectInfo;
import io.skerry.api.ObjectMetadata;
import io.skerry.api.ObjectReader;
import io.skerry.api.ObjectRef;
import io.skerry.api.ObjectStore;
import io.skerry.api.Precondition;
import io.skerry.api.Refusal;
import io.skerry.api.Store;
import io.skerry.api.StoreException;
import io.skerry.api.WriteOptions;
import io.skerry.api.Writer;
import io.skerry.api.internal.Digests;
import io.skerry.api.setting.CustomerKey;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** What every part of the contract shares: the store under test, a fresh bucket for each test, and shorthand. */
interface StoreContract {
    int MIB = 1 << 20;

    /** The store as the root key sees it. Each call may give another node's, so a copy and its source need one call. */
    Store store();

    /** An empty bucket that is this test's alone. */
    String bucket();

    default ObjectStore objects() {
        return store().objects();
    }

    default String newBucket(BucketSettings settings) {
        return store().buckets().create(uniqueName(), settings).name();
    }

    /** Waits for the work that earlier changes left in the background. */
    default ClusterStatus awaitHealthy() {
        Instant deadline = Instant.now().plusSeconds(50);
        ClusterStatus status = store().admin().status();
        while (!status.healthy() && Instant.now().isBefore(deadline)) {
            LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
            status = store().admin().status();
        }
        assertThat(status.problems()).isEmpty();
        return status;
    }

    default String uniqueName() {
        return "b" + UUID.randomUUID();
    }

    default String md5(byte[] body) {
        return HexFormat.of().formatHex(Digests.md5().digest(body));
    }

    default Checksum checksum(ChecksumAlgorithm algorithm, byte[] body) {
        return Checksum.of(algorithm, algorithm.newDigest().digest(body));
    }

    default ObjectInfo put(String key, byte[] body) {
        return put(key, body, Precondition.NONE);
    }

    default ObjectInfo put(String key, byte[] body, Precondition precondition) {
        return send(objects().put(bucket(), key, ObjectMetadata.EMPTY, precondition,
                new BodyOptions(body.length, true, null)), body, Expected.NOTHING);
    }

    default ObjectInfo put(String key, byte[] body, WriteOptions options) {
        return send(objects().put(bucket(), key, ObjectMetadata.EMPTY, options, Precondition.NONE,
                new BodyOptions(body.length, true, null)), body, Expected.NOTHING);
    }

    /** Writes in pieces that line up with no frame, then commits and closes. */
    default <T> T send(Writer<T> writer, byte[] body, Expected expected) {
        try (writer) {
            for (int at = 0; at < body.length; at += 50_001) {
                writer.write(ByteBuffer.wrap(body, at, Math.min(50_001, body.length - at)));
            }
            return writer.commit(expected);
        }
    }

    default byte[] get(String key) throws IOException {
        return get(bucket(), key);
    }

    default byte[] get(String bucket, String key) throws IOException {
        try (ObjectReader reader = objects().open(bucket, key)) {
            return read(reader, 0, reader.info().size());
        }
    }

    default byte[] get(ObjectRef object, CustomerKey customerKey) throws IOException {
        try (ObjectReader reader = objects().open(object, customerKey)) {
            return read(reader, 0, reader.info().size());
        }
    }

    default ObjectRef current(String key) {
        return ObjectRef.current(bucket(), key);
    }

    default <T> void setOption(BucketOption<T> option, T value) {
        store().buckets().setOption(bucket(), option, value);
    }

    default byte[] read(ObjectReader reader, long offset, long length) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        reader.transferTo(offset, length, out);
        return out.toByteArray();
    }

    default void assertRefused(Refusal refusal, ThrowingCallable call) {
        assertThatThrownBy(call).isInstanceOfSatisfying(StoreException.class,
                e -> assertThat(e.refusal()).as(e.getMessage()).isEqualTo(refusal));
    }

    /** Runs a call on several threads at once, and returns each one's result or refusal. */
    default List<Object> race(int threads, IntFunction<Object> call) throws Exception {
        CyclicBarrier start = new CyclicBarrier(threads);
        List<Callable<Object>> calls = IntStream.range(0, threads).<Callable<Object>>mapToObj(i -> () -> {
            start.await();
            try {
                return call.apply(i);
            } catch (StoreException e) {
                return e.refusal();
            }
        }).toList();
        List<Object> outcomes = new ArrayList<>();
        try (ExecutorService pool = Executors.newVirtualThreadPerTaskExecutor()) {
            for (Future<Object> outcome : pool.invokeAll(calls)) {
                outcomes.add(outcome.get());
            }
        }
        return outcomes;
    }
}
