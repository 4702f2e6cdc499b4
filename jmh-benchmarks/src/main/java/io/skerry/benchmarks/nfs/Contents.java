package io.skerry.benchmarks.nfs;

import io.skerry.benchmarks.load.Payload;
import java.io.IOException;

/** The calls on a file's bytes, which both versions have, and whole transfers made of them. */
interface Contents {
    int UNSTABLE = 0;
    int FILE_SYNC = 2;

    record Written(int length, int stability, long verifier) {}

    Written write(Payload payload, int offset, int length, int stability) throws IOException;

    /** Returns the write verifier. */
    long commit() throws IOException;

    /** Checks what it reads, and returns how much that was. */
    int read(Payload payload, int offset, int length) throws IOException;

    /** A file that fits one WRITE is sent as stable. A larger one is sent as unstable, and then committed. */
    default void writeDurably(Payload payload) throws IOException {
        int asked = payload.size() <= Rpc.DATA_BYTES ? FILE_SYNC : UNSTABLE;
        Written firstUnstable = null;
        for (int offset = 0; offset < payload.size();) {
            Written written = write(payload, offset, Math.min(Rpc.DATA_BYTES, payload.size() - offset), asked);
            if (written.length() <= 0) {
                throw new IOException("A WRITE took no bytes");
            }
            if (firstUnstable == null && written.stability() != FILE_SYNC) {
                firstUnstable = written;
            }
            offset += written.length();
        }
        if (firstUnstable != null && commit() != firstUnstable.verifier()) {
            throw new IOException("The write verifier changed, so the server may have lost writes");
        }
    }

    default void readAll(Payload payload) throws IOException {
        for (int offset = 0; offset < payload.size();) {
            int length = read(payload, offset, Math.min(Rpc.DATA_BYTES, payload.size() - offset));
            if (length == 0) {
                payload.checkSize(offset);
            }
            offset += length;
        }
    }
}
