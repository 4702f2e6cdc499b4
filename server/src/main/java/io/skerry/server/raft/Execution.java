package io.skerry.server.raft;

import io.skerry.api.StoreException;
import io.skerry.server.codec.Id;
import io.skerry.server.kv.Changes;
import io.skerry.server.kv.Cursor;
import io.skerry.server.kv.Rows;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs the commands of one entry, each at most once, and gathers their changes. Deterministic, and does no I/O. */
final class Execution {
    private final Machine machine;
    private final Changes changes;
    private final List<Outcome> outcomes = new ArrayList<>();

    /** Throws whatever the machine throws that is not a refusal, and any failure of the rows. */
    Execution(Machine machine, Rows rows, Entry entry) {
        this.machine = machine;
        changes = new Changes(new NeverRefusing(rows));
        Session session = entry.session();
        byte[] key = GroupKeys.answers(session.node());
        Answers answers = Answers.decode(changes.get(key)).advanceTo(entry);
        for (Entry.Command command : entry.commands()) {
            outcomes.add(answers.once(session, command.sequence(), () -> run(command)));
        }
        changes.put(key, answers.encode());
    }

    /** The latest life of the node that has had an entry applied, or -1. */
    static long highestBoot(Rows rows, Id node) {
        return Answers.decode(rows.get(GroupKeys.answers(node))).boot();
    }

    Changes changes() {
        return changes;
    }

    /** In the order of the commands. */
    List<Outcome> outcomes() {
        return outcomes;
    }

    private Outcome run(Entry.Command command) {
        Changes own = new Changes(changes);
        try {
            Outcome outcome = Outcome.of(machine.apply(command.scope(), command.bytes(), own));
            own.applyTo(changes);
            return outcome;
        } catch (StoreException e) {
            return Outcome.refused(e.refusal(), e.getMessage());
        }
    }

    /** Keeps a failure of this replica's disk from passing for a refusal, which other replicas would not make. */
    private record NeverRefusing(Rows rows) implements Rows {
        @Override
        public byte @Nullable [] get(byte[] key) {
            try {
                return rows.get(key);
            } catch (StoreException e) {
                throw fatal(e);
            }
        }

        @Override
        public Cursor scan(byte[] from, byte[] until) {
            Cursor cursor = orFatal(() -> rows.scan(from, until));
            return new Cursor() {
                @Override
                public boolean next() {
                    return orFatal(cursor::next);
                }

                @Override
                public byte[] key() {
                    return orFatal(cursor::key);
                }

                @Override
                public byte[] value() {
                    return orFatal(cursor::value);
                }

                @Override
                public void close() {
                    cursor.close();
                }
            };
        }

        private static <T> T orFatal(Supplier<T> read) {
            try {
                return read.get();
            } catch (StoreException e) {
                throw fatal(e);
            }
        }

        private static RuntimeException fatal(StoreException e) {
            return new IllegalStateException(e.getMessage(), e);
        }
    }
}
