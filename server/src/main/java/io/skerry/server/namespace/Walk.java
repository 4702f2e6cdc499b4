package io.skerry.server.namespace;

import io.skerry.server.kv.Rows;
import org.jspecify.annotations.Nullable;

/** Visits, in order, the keys that start with a prefix. It may also stop at directories: prefixes that hold keys. */
interface Walk<T> extends AutoCloseable {
    /** Makes {@link #next} go to the first stop at or after a key, which starts with the prefix or sorts after it. */
    void seek(byte[] key);

    /** Resumes after the key with which an earlier page ended. */
    default void seekAfter(byte[] key) {
        seek(Bytes.successor(key));
    }

    /** Leaves out the rest of what starts with these bytes, as the current key does. */
    default void skip(byte[] prefix) {
        seek(Rows.endOf(prefix));
    }

    boolean next();

    byte[] key();

    /** Null at a directory that is not itself an entry. */
    @Nullable
    T entry();

    @Override
    void close();
}
