package io.skerry.server.raft;

import io.skerry.api.StoreException;
import io.skerry.server.codec.FormatException;
import io.skerry.server.kv.Database;
import java.io.IOException;

/** Words failures as one line for an operator. */
final class Failures {
    private Failures() {}

    static String stopped(int group, String why, Throwable cause) {
        return "Metadata group " + group + " has stopped, because " + why + ": " + rootCause(cause);
    }

    /** Ratis and futures wrap a cause many times over. Skerry's own messages already name theirs, and the database. */
    static String rootCause(Throwable failure) {
        Throwable cause = failure;
        while (cause.getCause() != null && !(cause instanceof StoreException) && !Database.isCauseOf(cause)) {
            cause = cause.getCause();
        }
        boolean worded = cause instanceof StoreException || cause instanceof FormatException
                || cause.getClass() == IOException.class;
        String text = worded && cause.getMessage() != null ? cause.getMessage() : cause.toString();
        return text.lines().findFirst().orElse("");
    }
}
