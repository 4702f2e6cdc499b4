package io.skerry.server.fabric;

import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Copies a stream of frames straight into the arrays of their messages. */
final class FrameReader {
    enum Admission {
        READ,
        SKIP,
        /** Ask again later. Nothing is allocated meanwhile. */
        WAIT
    }

    interface Receiver {
        Admission admit(Header header) throws IOException;

        void receive(Header header, Message message) throws IOException;
    }

    private enum Step {
        HEADER,
        SKIPPED,
        HEAD,
        PART_LENGTH,
        PART
    }

    private final Receiver receiver;
    private final byte[] headerBytes = new byte[Header.BYTES];
    private final byte[] lengthBytes = new byte[Integer.BYTES];
    private Step step = Step.HEADER;
    private byte[] target = headerBytes;
    private int missingBytes = Header.BYTES;
    private @Nullable Header header;
    private Message message = Message.EMPTY;
    /** What the header promised and no part has claimed yet. */
    private int unclaimedBytes;

    FrameReader(Receiver receiver) {
        this.receiver = receiver;
    }

    /** Consumes all of the input and returns true, unless the receiver says to wait. */
    boolean read(ByteBuf in) throws IOException {
        while (true) {
            int length = Math.min(missingBytes, in.readableBytes());
            if (step == Step.SKIPPED) {
                in.skipBytes(length);
            } else if (length > 0) {
                in.readBytes(target, target.length - missingBytes, length);
            }
            missingBytes -= length;
            if (missingBytes > 0) {
                return true;
            }
            switch (step) {
                case HEADER -> {
                    if (!begin(Header.read(ByteBuffer.wrap(headerBytes)))) {
                        return false;
                    }
                }
                case SKIPPED -> expect(Step.HEADER, headerBytes);
                case PART_LENGTH -> beginPart(ByteBuffer.wrap(lengthBytes).getInt());
                case HEAD, PART -> continueMessage(requireNonNull(header));
            }
        }
    }

    boolean withinMessage() {
        return step != Step.HEADER;
    }

    private boolean begin(Header next) throws IOException {
        Admission admission = receiver.admit(next);
        if (admission == Admission.READ) {
            header = next;
            unclaimedBytes = next.bytes() - next.headBytes();
            message = new Message(new byte[next.headBytes()],
                    next.parts() == 0 ? List.of() : new ArrayList<>(next.parts()));
            expect(Step.HEAD, message.head());
        } else if (admission == Admission.SKIP) {
            step = Step.SKIPPED;
            missingBytes = next.bodyBytes();
        }
        return admission != Admission.WAIT;
    }

    private void beginPart(int length) throws ProtocolException {
        if (length < 0 || length > unclaimedBytes) {
            throw new ProtocolException("it sent a part that is larger than its frame");
        }
        unclaimedBytes -= length;
        expect(Step.PART, new byte[length]);
        message.parts().add(ByteBuffer.wrap(target));
    }

    private void continueMessage(Header current) throws IOException {
        if (message.parts().size() < current.parts()) {
            expect(Step.PART_LENGTH, lengthBytes);
            return;
        }
        if (unclaimedBytes > 0) {
            throw new ProtocolException("it sent a frame that is larger than its parts");
        }
        Message whole = message;
        message = Message.EMPTY;
        expect(Step.HEADER, headerBytes);
        receiver.receive(current, whole);
    }

    private void expect(Step next, byte[] into) {
        step = next;
        target = into;
        missingBytes = into.length;
    }
}
