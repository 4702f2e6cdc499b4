package io.skerry.server.store;

import io.skerry.api.ObjectReader;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;

/** Takes bytes from a reader, within this process. */
@FunctionalInterface
interface Sink {
    void accept(byte[] bytes, int offset, int length);

    static void drain(ObjectReader source, long offset, long length, Sink sink) {
        OutputStream out = new OutputStream() {
            @Override
            public void write(int value) {
                sink.accept(new byte[]{(byte) value}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int start, int count) {
                sink.accept(bytes, start, count);
            }
        };
        try {
            source.transferTo(offset, length, out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
