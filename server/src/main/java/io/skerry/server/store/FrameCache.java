package io.skerry.server.store;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.skerry.server.codec.Id;
import io.skerry.server.crypto.Sealer;
import io.skerry.server.namespace.Slice;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The frames that were opened last, in plain. A chunk's bytes never change, so nothing here can be out of date. Arrays
 * are reused, unless they are being read when they are evicted: a general cache would allocate one for each miss.
 */
public final class FrameCache {
    /** A longer read is taken to be part of a scan. */
    public static final int SHORT_READ_BYTES = 2 * Sealer.FRAME_BYTES;

    /** Together 32 MiB. */
    private static final int STRIPES = 8;
    private static final int FRAMES_PER_STRIPE = 64;

    private final List<Stripe> stripes = Stream.generate(Stripe::new).limit(STRIPES).toList();
    /** The hashes of frames that were offered lately. A race costs at most a miss. */
    private final int[] offered = new int[STRIPES * FRAMES_PER_STRIPE];
    private final Counter hits;
    private final Counter misses;

    public record Name(long bucket, Id chunk, int frame) {}

    FrameCache(MeterRegistry metrics) {
        this.hits = metrics.counter("skerry.read.cache.lookups", "result", "hit");
        this.misses = metrics.counter("skerry.read.cache.lookups", "result", "miss");
    }

    public boolean holds(Name name) {
        return stripeOf(name).holds(name);
    }

    /** Passes on as much of the start of a slice as is here, and returns its length. */
    public int read(long bucket, Slice slice, Sink sink) {
        int done = 0;
        while (done < slice.length()) {
            int at = slice.offset() + done;
            Name name = new Name(bucket, slice.chunk(), at / Sealer.FRAME_BYTES);
            Frame frame = stripeOf(name).borrow(name);
            (frame == null ? misses : hits).increment();
            if (frame == null) {
                break;
            }
            int count = Math.min(slice.length() - done, Sealer.FRAME_BYTES - at % Sealer.FRAME_BYTES);
            try {
                sink.accept(frame.plain, at % Sealer.FRAME_BYTES, count);
            } finally {
                frame.readers.decrementAndGet();
            }
            done += count;
        }
        return done;
    }

    public void put(Name name, byte[] plain, int length) {
        stripeOf(name).put(name, plain, length);
    }

    /** Keeps a frame only if it was offered before, lately. So reads that never repeat pay for no copy. */
    public void offer(Name name, byte[] plain, int length) {
        int hash = name.hashCode();
        int slot = Math.floorMod(hash, offered.length);
        if (offered[slot] == hash) {
            put(name, plain, length);
        }
        offered[slot] = hash;
    }

    private Stripe stripeOf(Name name) {
        return stripes.get(Math.floorMod(name.hashCode(), STRIPES));
    }

    private static final class Frame {
        final byte[] plain = new byte[Sealer.FRAME_BYTES];
        final AtomicInteger readers = new AtomicInteger();
    }

    private static final class Stripe {
        private final SequencedMap<Name, Frame> frames = new LinkedHashMap<>(2 * FRAMES_PER_STRIPE, 0.75f, true);

        synchronized boolean holds(Name name) {
            return frames.get(name) != null;
        }

        synchronized @Nullable Frame borrow(Name name) {
            Frame frame = frames.get(name);
            if (frame != null) {
                frame.readers.incrementAndGet();
            }
            return frame;
        }

        synchronized void put(Name name, byte[] plain, int length) {
            if (!frames.containsKey(name)) {
                Frame evicted = frames.size() < FRAMES_PER_STRIPE ? null : frames.pollFirstEntry().getValue();
                Frame frame = evicted != null && evicted.readers.get() == 0 ? evicted : new Frame();
                System.arraycopy(plain, 0, frame.plain, 0, length);
                frames.put(name, frame);
            }
        }
    }
}
