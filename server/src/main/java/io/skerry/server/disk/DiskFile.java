package io.skerry.server.disk;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;

/** An open file, which many threads may share. */
public interface DiskFile extends Closeable {
    /** Fills what remains of the buffer, or throws {@link java.io.EOFException}. */
    void read(ByteBuffer into, long position) throws IOException;

    /** Writes all that remains of the buffer. A failure may leave any part of it written. */
    void write(ByteBuffer from, long position) throws IOException;

    /** Makes durable what was written before the call. After a failure, a later success proves nothing. */
    void sync() throws IOException;

    long size() throws IOException;

    void truncate(long size) throws IOException;
}
