package io.skerry.server.store;

import io.skerry.api.ObjectReader;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;

/** Takes bytes from a reader, within this process. The array is only lent. */
@FunctionalInterface
public interface Sink {
    void accept(byte[] bytes, int offset, int length);

    default OutputStream asStream() {
        return new OutputStream() {
            @Override
            public void write(int value) {
                accept(new byte[]{(byte) value}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int start, int count) {
                accept(bytes, start, count);
            }
        };
    }

    static void drain(ObjectReader source, long offset, long length, Sink sink) {
        try {
            source.transferTo(offset, length, sink.asStream());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Its failures are UncheckedIOExceptions. */
    static Sink of(OutputStream out) {
        return (bytes, offset, length) -> {
            try {
                out.write(bytes, offset, length);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        };
    }
}
