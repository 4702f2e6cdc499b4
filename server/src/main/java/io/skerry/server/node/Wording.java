package io.skerry.server.node;

import java.util.List;
import java.util.Locale;

/** Puts counts and lists into sentences. */
final class Wording {
    private static final int NAMED = 5;

    private Wording() {}

    static String count(long number, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
    }

    /** Names the first few. */
    static String some(List<String> names) {
        if (names.size() > NAMED) {
            return String.join(", ", names.subList(0, NAMED)) + " and " + (names.size() - NAMED) + " more";
        }
        int last = names.size() - 1;
        return last == 0 ? names.getFirst() : String.join(", ", names.subList(0, last)) + " and " + names.getLast();
    }
}
