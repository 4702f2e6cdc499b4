package io.skerry.server.raft;

import io.skerry.server.kv.Rows;
import org.jspecify.annotations.Nullable;

/** A read of a group's rows that can be sent to another node, where {@link Machine#answer} runs it. */
public interface Query<T extends @Nullable Object> {
    /** Runs it here. It may be run more than once. */
    T run(Rows rows);

    byte[] encode();

    /** Reads what {@link Machine#answer} returned. */
    T decodeAnswer(byte[] answer);
}
