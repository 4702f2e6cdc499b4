package io.skerry.server.endpoint;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.skerry.client.wire.Buffers;
import io.skerry.client.wire.Frame;
import io.skerry.client.wire.Out;
import io.skerry.client.wire.Sealing;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;

/**
 * A connection's outgoing frames. Each call seals its own, and the event loop writes all that have gathered in one
 * system call.
 */
final class Outbox {
    private static final long BACKLOG_BYTES = 1 << 20;
    /** Only frames that the event loop sends, which cannot wait, take a backlog this far. */
    private static final long HOPELESS_BYTES = 2 << 20;
    private static final int UNREAD_SECONDS = 30;
    /** What a queued frame costs beside its bytes. */
    private static final int OVERHEAD_BYTES = 256;

    private final Channel channel;
    private final Sealing sealing;
    private final Budgets budgets;
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition drained = lock.newCondition();
    private final Queue<ByteBuf> sealed = new ConcurrentLinkedQueue<>();
    private final AtomicLong backlog = new AtomicLong();
    private final AtomicBoolean flushing = new AtomicBoolean();
    private final Runnable writeOut = this::writeOut;
    private volatile int waiters;

    Outbox(Channel channel, Sealing sealing, Budgets budgets) {
        this.channel = channel;
        this.sealing = sealing;
        this.budgets = budgets;
    }

    void send(Frame.Kind kind, long call, Out message) {
        add(kind, call, message.array(), 0, message.length());
        flush();
    }

    /** Queues a frame, and off the event loop waits while the client is behind. A {@link #flush} must follow. */
    void add(Frame.Kind kind, long call, byte[] payload, int offset, int length) {
        int size = length + Sealing.OVERHEAD_BYTES;
        lock.lock();
        try {
            if (awaitRoom()) {
                byte[] frame = Buffers.FRAMES.take(size);
                sealing.seal(kind, call, payload, offset, length, frame, 0);
                sealed.add(channel.alloc().directBuffer(size, size).writeBytes(frame, 0, size));
                Buffers.FRAMES.give(frame);
                count(size + OVERHEAD_BYTES);
            }
        } finally {
            lock.unlock();
        }
    }

    void flush() {
        if (!sealed.isEmpty() && flushing.compareAndSet(false, true)) {
            try {
                channel.eventLoop().execute(writeOut);
            } catch (RejectedExecutionException _) {
                // The endpoint has been closed, and the connection with it.
            }
        }
    }

    /** Returns false if the connection is over. */
    @SuppressWarnings({"FutureReturnValueIgnored", "NonAtomicVolatileUpdate"}) // the lock is held
    private boolean awaitRoom() {
        if (channel.eventLoop().inEventLoop()) {
            if (backlog.get() > HOPELESS_BYTES) {
                channel.close();
            }
        } else if (isBehind()) {
            waiters++;
            try {
                while (isBehind() && channel.isActive()) {
                    flush();
                    if (!drained.await(UNREAD_SECONDS, TimeUnit.SECONDS)) {
                        channel.close();
                        return false;
                    }
                }
            } catch (InterruptedException _) {
                Thread.currentThread().interrupt();
            } finally {
                waiters--;
            }
        }
        return channel.isActive();
    }

    private boolean isBehind() {
        long bytes = backlog.get();
        return bytes >= BACKLOG_BYTES || (bytes > 0 && !budgets.hasRoomToSend());
    }

    @SuppressWarnings("FutureReturnValueIgnored") // a write that fails closes the connection
    private void writeOut() {
        flushing.set(false);
        long bytes = 0;
        for (ByteBuf frame = sealed.poll(), next; frame != null; frame = next) {
            bytes += frame.readableBytes() + OVERHEAD_BYTES;
            next = sealed.poll();
            if (next != null) {
                channel.write(frame);
            } else {
                long written = bytes;
                channel.writeAndFlush(frame).addListener(_ -> taken(written));
            }
        }
    }

    private void taken(long bytes) {
        count(-bytes);
        if (waiters > 0) {
            lock.lock();
            try {
                drained.signalAll();
            } finally {
                lock.unlock();
            }
        }
    }

    private void count(long bytes) {
        backlog.addAndGet(bytes);
        budgets.unsentBytes.addAndGet(bytes);
    }
}
