package io.skerry.server.upkeep;

import io.skerry.api.StoreException;
import java.util.Collection;
import java.util.function.Predicate;

/** Runs a job's steps so that one which fails holds up none of the others. */
final class Steps {
    private Steps() {}

    /** Says whether any did some work. It throws the last failure only if none did. */
    static <T> boolean forEach(Collection<T> items, Predicate<T> step) {
        boolean worked = false;
        RuntimeException failure = null;
        for (T item : items) {
            try {
                worked |= step.test(item);
            } catch (RuntimeException e) {
                failure = e;
            }
        }
        if (failure != null && !(worked && failure instanceof StoreException)) {
            throw failure;
        }
        return worked;
    }
}
