package io.skerry.s3.http;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Received bytes on their way from the event loop to the connection's thread. The socket is not read while a window's
 * worth is waiting. The inbox releases every buffer that it is given.
 */
final class Inbox {
    private final Channel channel;
    private final BufferBudget budget;
    private final Waiter waiter;
    private final Queue<ByteBuf> queue = new ConcurrentLinkedQueue<>();
    private final AtomicInteger queuedBytes = new AtomicInteger();
    private volatile boolean paused;
    private volatile boolean ended;
    private volatile boolean closed;
    private @Nullable ByteBuf lent;

    Inbox(Channel channel, BufferBudget budget, Waiter waiter) {
        this.channel = channel;
        this.budget = budget;
        this.waiter = waiter;
    }

    /** Called on the event loop. */
    void add(ByteBuf bytes) {
        budget.hold(bytes.capacity());
        queuedBytes.addAndGet(bytes.capacity());
        queue.add(bytes);
        if (closed) {
            releaseQueued();
            return;
        }
        waiter.wake();
        if (queuedBytes.get() >= budget.windowBytes()) {
            paused = true;
            channel.config().setAutoRead(false);
            // The taker may have emptied the queue before it could see the pause.
            resumeIfDrained();
        }
    }

    /** Called on the event loop when no more will come. */
    void end() {
        ended = true;
        waiter.wake();
    }

    boolean hasNews() {
        return ended || !queue.isEmpty();
    }

    /** Lends the next buffer until the next call, or returns null at the end of the input. */
    @Nullable
    ByteBuf take(long deadlineNanos) throws HttpFault {
        takeBack();
        if (!waiter.await(this::hasNews, deadlineNanos)) {
            throw new HttpFault(HttpFault.Kind.STALLED, "The client took too long to send its request.");
        }
        ByteBuf next = queue.poll();
        if (next != null) {
            queuedBytes.addAndGet(-next.capacity());
            if (paused && isDrained()) {
                channel.eventLoop().execute(this::resumeIfDrained);
            }
        }
        lent = next;
        return next;
    }

    /** Ends the loan of the buffer that was taken last. */
    void takeBack() {
        if (lent != null) {
            release(lent);
            lent = null;
        }
    }

    void close() {
        closed = true;
        takeBack();
        releaseQueued();
    }

    private boolean isDrained() {
        return queuedBytes.get() <= budget.windowBytes() / 2;
    }

    /** Once the input has ended, Netty takes the socket out of epoll, and asking to read it again fails. */
    private void resumeIfDrained() {
        if (paused && !ended && isDrained()) {
            paused = false;
            channel.config().setAutoRead(true);
        }
    }

    private void releaseQueued() {
        for (ByteBuf next = queue.poll(); next != null; next = queue.poll()) {
            release(next);
        }
    }

    private void release(ByteBuf bytes) {
        budget.release(bytes.capacity());
        bytes.release();
    }
}
