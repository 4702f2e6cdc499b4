package io.skerry.s3.http;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import java.io.IOException;
import java.io.OutputStream;
import java.net.SocketTimeoutException;
import java.nio.channels.ClosedChannelException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Messages of known length on their way to the socket. Bytes are gathered into direct buffers, and a buffer goes to
 * the event loop when it is full or the message ends, so a small response is one write. Blocks while a window's worth
 * is unsent.
 */
final class Outbox extends OutputStream {
    private final Channel channel;
    private final BufferBudget budget;
    private final Waiter waiter;
    private final Duration stall;
    private final AtomicInteger unsentBytes = new AtomicInteger();
    /** Most writes end while the thread waits for the next request, and must not wake it. */
    private volatile boolean awaitsWrites;
    private @Nullable ByteBuf filling;
    private long messageBytesLeft;
    private boolean committed;

    Outbox(Channel channel, BufferBudget budget, Waiter waiter, Duration stall) {
        this.channel = channel;
        this.budget = budget;
        this.waiter = waiter;
        this.stall = stall;
    }

    /** Starts a message, in place of any that was begun but is not committed. */
    void begin(long messageBytes) {
        if (committed) {
            throw new IllegalStateException("A response is already on its way");
        }
        close();
        messageBytesLeft = messageBytes;
    }

    /** Whether part of the message has left, so that it can no longer be replaced. */
    boolean isCommitted() {
        return committed;
    }

    /** Makes way for the next message, or returns false if this one was not sent whole. */
    boolean finish() {
        if (!committed || messageBytesLeft > 0) {
            return false;
        }
        committed = false;
        return true;
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[]{(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        if (length > messageBytesLeft) {
            throw new IllegalStateException("A response is longer than it declared");
        }
        for (int done = 0; done < length;) {
            ByteBuf buffer = filling != null ? filling : allocate();
            int count = Math.min(length - done, buffer.writableBytes());
            buffer.writeBytes(bytes, offset + done, count);
            done += count;
            messageBytesLeft -= count;
            filling = buffer.isWritable() ? buffer : null;
            if (filling == null) {
                send(buffer);
            }
        }
    }

    /** Waits until the socket has taken everything that was sent. */
    void awaitSent() throws IOException {
        await(() -> unsentBytes.get() == 0);
    }

    /** Drops what has not been sent. */
    @Override
    public void close() {
        if (filling != null) {
            budget.release(filling.capacity());
            filling.release();
            filling = null;
        }
    }

    private ByteBuf allocate() throws IOException {
        await(() -> unsentBytes.get() < budget.windowBytes());
        int size = (int) Math.min(messageBytesLeft, budget.bufferBytes());
        ByteBuf buffer = channel.alloc().directBuffer(size, size);
        budget.hold(size);
        return buffer;
    }

    private void send(ByteBuf buffer) {
        int size = buffer.capacity();
        committed = true;
        unsentBytes.addAndGet(size);
        var _ = channel.writeAndFlush(buffer, channel.newPromise().addListener(written -> {
            if (!written.isSuccess()) {
                var _ = channel.close();
            }
            budget.release(size);
            unsentBytes.addAndGet(-size);
            if (awaitsWrites) {
                waiter.wake();
            }
        }));
    }

    /** Closing the channel fails its writes, which ends any wait. The stall time starts anew with each buffer sent. */
    private void await(BooleanSupplier ready) throws IOException {
        while (!ready.getAsBoolean()) {
            int before = unsentBytes.get();
            awaitsWrites = true;
            boolean moved = waiter.await(() -> ready.getAsBoolean() || unsentBytes.get() < before,
                    Waiter.deadlineAfter(stall));
            awaitsWrites = false;
            if (!moved) {
                throw new SocketTimeoutException("The client took nothing for too long");
            }
        }
        if (!channel.isActive()) {
            throw new ClosedChannelException();
        }
    }
}
