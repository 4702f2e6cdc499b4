package io.skerry.benchmarks.driver;

import io.skerry.benchmarks.load.Payload;
import java.io.Closeable;
import java.io.IOException;

/**
 * One worker's way to a file system.
 *
 * @param <F> a file that is open for reading, which any worker may read
 */
public interface FileClient<F> extends Closeable {
    /** Creates a file, writes it, makes it durable and closes it. */
    void put(Payload payload) throws IOException;

    F open(Payload payload) throws IOException;

    /** Reads the whole file, and checks every byte. */
    void read(F file, Payload payload) throws IOException;

    void release(F file) throws IOException;
}
