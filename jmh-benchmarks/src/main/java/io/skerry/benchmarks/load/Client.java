package io.skerry.benchmarks.load;

import java.io.Closeable;
import java.io.IOException;

/** One worker's way to a server. It makes one operation at a time, and repeats none. */
public interface Client extends Closeable {
    /** Stores a new object, and returns once the server has called it durable. */
    void put(Payload payload) throws IOException;

    /** Reads a whole object, and checks every byte. */
    void get(Payload payload) throws IOException;

    /** Learns that all clients of the driver are going to get this object often. */
    default void prepare(Payload payload) throws IOException {}

    @Override
    default void close() throws IOException {}
}
