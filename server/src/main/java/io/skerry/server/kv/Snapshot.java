package io.skerry.server.kv;

/** Rows as they were at one moment. It may pass between threads, and is used by one at a time. */
public interface Snapshot extends Rows, AutoCloseable {
    @Override
    void close();
}
