package io.skerry.s3.http;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.RecvByteBufAllocator;
import io.netty.util.UncheckedBooleanSupplier;

/** Sizes receive buffers by what a connection has been sending, within what the budget allows. */
final class ReceiveSizer implements RecvByteBufAllocator {
    private static final int LEAST_BYTES = 2048;

    private final RecvByteBufAllocator adaptive = new AdaptiveRecvByteBufAllocator(LEAST_BYTES,
            BufferBudget.SMALL_BUFFER_BYTES, BufferBudget.LARGE_BUFFER_BYTES).maxMessagesPerRead(4);
    private final BufferBudget budget;

    ReceiveSizer(BufferBudget budget) {
        this.budget = budget;
    }

    @Override
    public ExtendedHandle newHandle() {
        return new Capped((ExtendedHandle) adaptive.newHandle());
    }

    private final class Capped extends DelegatingHandle implements ExtendedHandle {
        private final ExtendedHandle uncapped;

        Capped(ExtendedHandle uncapped) {
            super(uncapped);
            this.uncapped = uncapped;
        }

        @Override
        public ByteBuf allocate(ByteBufAllocator allocator) {
            return allocator.ioBuffer(Math.min(guess(), budget.bufferBytes()));
        }

        @Override
        public boolean continueReading(UncheckedBooleanSupplier maybeMoreData) {
            return uncapped.continueReading(maybeMoreData);
        }
    }
}
