package io.skerry.system.history;

import java.util.List;

/** One protocol through one node, or the SDK. An answer that no fault excuses is thrown. */
interface Door {
    String protocol();

    /** The calls on a directory that it has. One that is listed twice is made twice as often. */
    List<Call.Kind> kinds();

    Answer call(Directory directory, Call call);

    /** A {@link Call.Kind#READ}, or a {@link Call.Kind#WRITE} where {@link #writesFiles}. */
    Answer call(SharedFile file, Call call);

    default boolean writesFiles() {
        return true;
    }
}
