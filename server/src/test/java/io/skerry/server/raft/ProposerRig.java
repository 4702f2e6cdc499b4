package io.skerry.server.raft;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.skerry.server.kv.MutableRows;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/** A real proposer, whose entries are really executed, with whatever a test puts in place of the log between them. */
public final class ProposerRig {
    private static final GroupMetrics METRICS = GroupMetrics.register(new SimpleMeterRegistry(), 0);

    private final Proposer proposer;

    public interface Log {
        /** May apply the entry any number of times, now or later. Returns one of the results, or throws UNAVAILABLE. */
        <T> T append(BiFunction<Machine, MutableRows, T> entry);
    }

    public ProposerRig(Session session, Log log) {
        proposer = new Proposer(new Proposer.Log() {
            @Override
            public long committedIndex() {
                return 0;
            }

            @Override
            public List<Outcome> append(Entry entry) {
                return log.append((machine, rows) -> {
                    Execution execution = new Execution(machine, rows, entry);
                    execution.changes().applyTo(rows);
                    return execution.outcomes();
                });
            }
        }, session, Proposer.Bounds.DEFAULT, METRICS);
    }

    public List<Supplier<byte[]>> submit(long scope, List<byte[]> commands) {
        return proposer.submit(scope, commands);
    }
}
