package io.skerry.server.raft;

import io.skerry.api.Refusal;
import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The outcomes that one node may still ask for again. This is what makes a retry harmless. */
final class Answers {
    private static final int VERSION = 1;

    private long boot = -1;
    private long lowestUnanswered;
    private final TreeMap<Long, Outcome> outcomes = new TreeMap<>();

    static Answers decode(byte @Nullable [] row) {
        Answers answers = new Answers();
        if (row != null) {
            Decoder in = new Decoder(row).version("row of request results", VERSION);
            answers.boot = in.number();
            answers.lowestUnanswered = in.number();
            for (int left = in.count(); left > 0; left--) {
                answers.outcomes.put(in.number(), Outcome.read(in));
            }
        }
        return answers;
    }

    /** The latest life of the node that has had an entry applied, or -1. */
    long boot() {
        return boot;
    }

    byte[] encode() {
        return new Encoder().tag(VERSION).number(boot).number(lowestUnanswered)
                .list(outcomes.entrySet(), (each, out) -> each.getValue().write(out.number(each.getKey()))).toBytes();
    }

    /** Forgets what the entry shows that its node will not ask for again. */
    Answers advanceTo(Entry entry) {
        if (entry.session().boot() > boot) {
            boot = entry.session().boot();
            lowestUnanswered = 0;
            outcomes.clear();
        }
        if (entry.session().boot() == boot && entry.lowestUnanswered() > lowestUnanswered) {
            lowestUnanswered = entry.lowestUnanswered();
            outcomes.headMap(lowestUnanswered).clear();
        }
        return this;
    }

    /** The outcome of a request, which is run only if it never was before. */
    Outcome once(Session session, long sequence, Supplier<Outcome> run) {
        if (session.boot() < boot || sequence < lowestUnanswered) {
            return Outcome.refused(Refusal.UNAVAILABLE, "The request came too late, and its outcome is unknown");
        }
        return outcomes.computeIfAbsent(sequence, _ -> run.get());
    }
}
