package io.skerry.nfs.v3;

import io.skerry.nfs.rpc.RpcCall;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SequencedMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.zip.CRC32C;

/** Answers a call that arrives again with its first result, so that a REMOVE whose reply was lost does not fail. */
final class DuplicateCache {
    private final int capacity;
    private final long keptNanos;
    /** Bounded by the calls in flight. */
    private final Map<Key, CompletableFuture<byte[]>> running = new HashMap<>();
    private final SequencedMap<Key, Finished> finished = new LinkedHashMap<>();

    @SuppressWarnings("ArrayRecordComponent")
    private record Finished(byte[] result, long atNanos) {}

    /**
     * It has no port, since a client sends a call again after it has reconnected. It covers all of a WRITE's bytes,
     * since a client that restarts may use an xid again, and its write would be acknowledged without being made.
     */
    record Key(InetAddress client, int xid, int procedure, int uid, int argumentBytes, int checksum) {
        static Key of(RpcCall call, ByteBuffer arguments) {
            int length = arguments.remaining();
            CRC32C checksum = new CRC32C();
            checksum.update(arguments.slice());
            return new Key(call.connection().remoteAddress().getAddress(), call.xid(), call.procedure(),
                    call.credential().uid(), length, (int) checksum.getValue());
        }
    }

    /** After {@code kept}, the same call is likelier to be a new one, from a client that has restarted. */
    DuplicateCache(int capacity, Duration kept) {
        this.capacity = capacity;
        this.keptNanos = kept.toNanos();
    }

    /**
     * Runs a call, unless it has run or is running: then it waits for that result.
     *
     * @param worthKeeping whether a result is remembered after its call has ended
     */
    byte[] once(Key key, Supplier<byte[]> call, Predicate<byte[]> worthKeeping) {
        while (true) {
            CompletableFuture<byte[]> own = new CompletableFuture<>();
            CompletableFuture<byte[]> first;
            synchronized (this) {
                Finished known = finished.get(key);
                if (known != null && System.nanoTime() - known.atNanos() < keptNanos) {
                    return known.result();
                }
                first = running.putIfAbsent(key, own);
            }
            if (first == null) {
                return run(key, own, call, worthKeeping);
            }
            byte[] result = first.join();
            if (result != null) {
                return result;
            }
        }
    }

    /** A call that throws has no result, and those who waited for it run for themselves. */
    private byte[] run(Key key, CompletableFuture<byte[]> own, Supplier<byte[]> call, Predicate<byte[]> worthKeeping) {
        byte[] result = null;
        try {
            result = call.get();
            return result;
        } finally {
            synchronized (this) {
                running.remove(key);
                if (result != null && worthKeeping.test(result)) {
                    finished.putLast(key, new Finished(result, System.nanoTime()));
                    if (finished.size() > capacity) {
                        finished.pollFirstEntry();
                    }
                }
            }
            own.complete(result);
        }
    }
}
