package io.skerry.server.kv;

/** Walks rows in order. It starts before the first. */
public interface Cursor extends AutoCloseable {
    /** Moves to the next row, and says whether there is one. */
    boolean next();

    byte[] key();

    byte[] value();

    @Override
    void close();
}
