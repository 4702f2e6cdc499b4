package io.skerry.api;

import java.nio.ByteBuffer;

/**
 * A body on its way into the store. Closing a writer that has not committed discards what it was given.
 *
 * @param <T> what describes the committed body
 */
public interface Writer<T> extends AutoCloseable {
    /** Consumes all the remaining bytes. Blocks while the store is behind. */
    void write(ByteBuffer bytes);

    /**
     * Checks the body, then makes it durable and visible in one step, in which any precondition is decided.
     * Refuses with {@link Refusal#INCOMPLETE_BODY} if a declared size was not met, {@link Refusal#BAD_DIGEST} or
     * {@link Refusal#BAD_CHECKSUM}. It may be called once.
     */
    T commit(Expected expected);

    @Override
    void close();
}
