package io.skerry.s3.http;

import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Counts the direct memory in all connections' buffers. While there is room, transfers use large buffers and run ahead
 * of their consumers. When it is tight, each makes do with two small buffers, so none waits for another's memory.
 */
final class BufferBudget {
    static final int SMALL_BUFFER_BYTES = 16 << 10;
    static final int LARGE_BUFFER_BYTES = 512 << 10;
    private static final int WINDOW_BYTES = 2 * LARGE_BUFFER_BYTES;

    private static final int LARGE_HEAD_BYTES = 16 << 20;

    /** The heap that heads may take beyond what each connection has for its own. */
    final Semaphore largeHeads = new Semaphore(LARGE_HEAD_BYTES);
    private final AtomicLong held = new AtomicLong();
    private final long sharedBytes;
    private final long ceilingBytes;

    BufferBudget(HttpLimits limits) {
        sharedBytes = limits.sharedBufferBytes();
        ceilingBytes = 2 * sharedBytes + 2L * SMALL_BUFFER_BYTES * limits.connections();
    }

    void hold(int bytes) {
        held.addAndGet(bytes);
    }

    void release(int bytes) {
        held.addAndGet(-bytes);
    }

    long heldBytes() {
        return held.get();
    }

    /** The largest buffer to allocate now. */
    int bufferBytes() {
        return isTight() ? SMALL_BUFFER_BYTES : LARGE_BUFFER_BYTES;
    }

    /** A connection with this much queued in one direction adds no more. */
    int windowBytes() {
        return isTight() ? 1 : WINDOW_BYTES;
    }

    boolean isOverdrawn() {
        return held.get() > ceilingBytes;
    }

    private boolean isTight() {
        return held.get() >= sharedBytes;
    }
}
