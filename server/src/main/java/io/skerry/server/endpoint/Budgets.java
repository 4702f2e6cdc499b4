package io.skerry.server.endpoint;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.client.wire.Buffers;
import io.skerry.client.wire.Protocol;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** The memory that all connections of an endpoint share, beyond what each running call has of its own. */
final class Budgets {
    /** 32 MiB of bodies that have arrived, or may, ahead of their calls. */
    private static final int WINDOW_FRAMES = 512;
    private static final int WIDEST_WINDOW = 64;
    /** Long arguments, and the bytes of file calls, which are needed in one piece. */
    private static final int WHOLE_BYTES = 32 << 20;
    private static final int WAIT_SECONDS = 10;
    private static final long UNSENT_BYTES = 32 << 20;
    private static final int READERS = 8192;
    private static final int LISTINGS = 16;

    final Semaphore readers = new Semaphore(READERS);
    final AtomicLong unsentBytes = new AtomicLong();
    private final Semaphore windows = new Semaphore(WINDOW_FRAMES);
    private final Semaphore whole = new Semaphore(WHOLE_BYTES, true);
    private final Semaphore listings = new Semaphore(LISTINGS, true);
    private final Buffers large = new Buffers(1 << 20, 8);

    /** Up to that many frames, fewer as they run low, and perhaps none. */
    int takeWindow(long wanted) {
        int frames = Math.clamp(wanted, 0, Math.min(WIDEST_WINDOW, windows.availablePermits() / 8));
        return windows.tryAcquire(frames) ? frames : 0;
    }

    void giveWindow(int frames) {
        windows.release(frames);
    }

    byte[] takeWhole(int length) {
        if (length <= Protocol.PAYLOAD_BYTES) {
            return Buffers.FRAMES.take(length);
        }
        acquire(whole, chargeFor(length));
        return length > (1 << 18) ? large.take(length) : new byte[length];
    }

    void giveWhole(byte[] array, int length) {
        if (length <= Protocol.PAYLOAD_BYTES) {
            Buffers.FRAMES.give(array);
        } else {
            large.give(array);
            whole.release(chargeFor(length));
        }
    }

    void beginListing() {
        acquire(listings, 1);
    }

    void endListing() {
        listings.release();
    }

    boolean hasRoomToSend() {
        return unsentBytes.get() < UNSENT_BYTES;
    }

    private static void acquire(Semaphore room, int permits) {
        try {
            if (room.tryAcquire(permits, WAIT_SECONDS, TimeUnit.SECONDS)) {
                return;
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
        throw new StoreException(Refusal.BUSY, "The node is holding too many long calls: try again later");
    }

    private static int chargeFor(int length) {
        return length > (1 << 18) ? Math.max(length, 1 << 20) : length;
    }
}
