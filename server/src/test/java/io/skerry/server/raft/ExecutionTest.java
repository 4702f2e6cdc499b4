package io.skerry.server.raft;

import static io.skerry.server.Refusals.assertRefused;
import static io.skerry.server.raft.Counters.SCOPE;
import static io.skerry.server.raft.Counters.command;
import static io.skerry.server.raft.Counters.count;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.skerry.api.Refusal;
import io.skerry.server.kv.Database;
import io.skerry.server.kv.MemoryRows;
import io.skerry.server.kv.MutableRows;
import io.skerry.server.kv.Rows;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExecutionTest {
    private final MemoryRows rows = new MemoryRows();

    @Test
    void aRepeatGetsItsFirstOutcomeUntilTheSessionHasMovedOn() {
        assertThat(run(1, 0, 0).get()).containsExactly(1);
        assertThat(run(1, 0, 1).get()).containsExactly(2);
        assertThat(run(1, 0, 0).get()).containsExactly(1);
        assertThat(run(1, 2, 2).get()).containsExactly(3);
        assertRefused(() -> run(1, 0, 0).get(), Refusal.UNAVAILABLE, "too late");
        assertThat(count(rows, "a")).isEqualTo(3);
    }

    @Test
    void aHigherBootReplacesALowerOne() {
        run(1, 5, 5);
        assertThat(run(2, 0, 0).get()).containsExactly(2);
        assertRefused(() -> run(1, 6, 6).get(), Refusal.UNAVAILABLE, "too late");
        assertThat(run(2, 0, 0).get()).containsExactly(2);
        assertThat(count(rows, "a")).isEqualTo(2);
    }

    @Test
    void whatIsRememberedDoesNotGrow() {
        for (int boot = 1; boot <= 10; boot++) {
            for (int sequence = 0; sequence < 100; sequence++) {
                run(boot, sequence, sequence);
            }
        }
        assertThat(rows.size()).as("the counter and the answers").isEqualTo(2);
        assertThat(rows.get(GroupKeys.answers(Hosts.NODE))).hasSizeLessThan(16);
    }

    @Test
    void aFailedReadIsNotTakenForARefusal(@TempDir Path dir) throws IOException {
        Database database = Database.open(dir);
        Machine losesItsDatabase = new Machine() {
            @Override
            public byte[] apply(long scope, byte[] command, MutableRows changes) {
                database.close();
                return new Counters().apply(scope, command, changes);
            }

            @Override
            public byte[] answer(byte[] query, Rows rows) {
                return new Counters().answer(query, rows);
            }
        };
        assertThatThrownBy(() -> new Execution(losesItsDatabase, database, entry(1, 0, 0)))
                .isInstanceOf(IllegalStateException.class)
                .hasStackTraceContaining(Counters.class.getName() + ".apply");
    }

    private Outcome run(long boot, long lowestUnanswered, long sequence) {
        Execution execution = new Execution(new Counters(), rows,
                Entry.decode(entry(boot, lowestUnanswered, sequence).encode()));
        execution.changes().applyTo(rows);
        return execution.outcomes().getFirst();
    }

    private static Entry entry(long boot, long lowestUnanswered, long sequence) {
        return new Entry(0, new Session(Hosts.NODE, boot), lowestUnanswered,
                List.of(new Entry.Command(sequence, SCOPE, command("a"))));
    }
}
