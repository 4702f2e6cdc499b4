package io.skerry.server.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.skerry.api.Precondition;
import io.skerry.server.kv.Snapshot;
import io.skerry.server.namespace.BucketView;
import io.skerry.server.namespace.Request;
import io.skerry.server.namespace.ShardCommand;
import io.skerry.server.namespace.ShardCommand.Role;
import io.skerry.server.raft.Group;
import io.skerry.server.raft.Query;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Against a group that only weighs what it is given: all that waits at one time could share a log entry. */
class ShardTest {
    private static final String DEEP = "/".repeat(1020);

    private final AtomicInteger waiting = new AtomicInteger();
    private final AtomicInteger mostWaiting = new AtomicInteger();
    private final AtomicInteger calls = new AtomicInteger();
    private final Queue<Integer> weights = new ConcurrentLinkedQueue<>();
    private final Shard shard = new Shard(1, new Scales(), InstantSource.fixed(Instant.EPOCH));

    @Test
    void deepKeysAreDeletedInBoundedCommandsAndEntries() {
        try (ExecutorService callers = Executors.newVirtualThreadPerTaskExecutor()) {
            callers.execute(() -> deleteAll(Collections.nCopies(1000, DEEP)));
            for (int i = 0; i < 100; i++) {
                callers.execute(
                        () -> shard.submit(1, new ShardCommand.DeleteObjects(List.of(DEEP), Precondition.NONE)));
            }
        }

        assertThat(weights.stream().mapToInt(Integer::intValue).sum()).isEqualTo(1100 * DEEP.length());
        assertThat(Collections.max(weights)).isLessThanOrEqualTo(ShardCommand.MAX_COMPONENTS);
        assertThat(mostWaiting).hasValueLessThanOrEqualTo(WorkBudget.WEIGHT);
    }

    @Test
    void ordinaryKeysAreDeletedInOneCall() {
        deleteAll(Collections.nCopies(1000, "a/b/c/d"));

        assertThat(calls).hasValue(1);
        assertThat(weights).hasSize(1000 / ShardCommand.MAX_KEYS);
    }

    @Test
    void onlyWhatAMoveRefusedIsSentAgain() {
        List<ShardCommand> commands = Stream.of("a/", "moving//", "c///")
                .<ShardCommand>map(key -> new ShardCommand.DeleteObjects(List.of(key), Precondition.NONE)).toList();
        byte[][] results = new byte[3][];

        assertThatThrownBy(() -> shard.submitTogether(1, commands, results)).hasMessageContaining("moving");
        assertThat(shard.submitTogether(1, commands, results)).hasSize(3);
        assertThat(weights).containsExactly(1, 2, 3, 2);
    }

    @Test
    void theCommandThatLeavesARequestDoneIsSentAloneAfterTheOthers() {
        assertThat(rolesOfDeleting(1)).containsExactly(List.of(Role.LAST));
        assertThat(rolesOfDeleting(3 * ShardCommand.MAX_KEYS)).containsExactly(List.of(Role.STEP, Role.STEP),
                List.of(Role.LAST));
        assertThat(rolesOfDeleting(0)).isEmpty();
    }

    private static List<List<Role>> rolesOfDeleting(int keys) {
        List<List<ShardCommand>> batches = Shard.deletionsOf(Collections.nCopies(keys, "key"), key -> key,
                some -> new ShardCommand.DeleteObjects(some, Precondition.NONE));
        return Requests.under(new Request(1, 1, 1), false, () -> Requests.tieAll(batches)).stream()
                .map(batch -> batch.stream().map(command -> ((ShardCommand.Requested) command).role()).toList())
                .toList();
    }

    private void deleteAll(List<String> keys) {
        Shard.deletionsOf(keys, key -> key, some -> new ShardCommand.DeleteObjects(some, Precondition.NONE))
                .forEach(commands -> shard.submitTogether(1, commands, new byte[commands.size()][]));
    }

    private final class Scales implements Group {
        @Override
        public byte[] submit(long scope, byte[] command) {
            return submitEach(scope, List.of(command)).getFirst().get();
        }

        @Override
        public List<Supplier<byte[]>> submitEach(long scope, List<byte[]> commands) {
            List<Integer> slashes = commands.stream()
                    .map(command -> (int) IntStream.range(0, command.length).filter(i -> command[i] == '/').count())
                    .toList();
            int sum = slashes.stream().mapToInt(Integer::intValue).sum();
            calls.incrementAndGet();
            weights.addAll(slashes);
            mostWaiting.accumulateAndGet(waiting.addAndGet(sum), Math::max);
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(5));
            waiting.addAndGet(-sum);
            return commands.stream().<Supplier<byte[]>>map(command -> () -> {
                if (calls.get() == 1 && new String(command, UTF_8).contains("moving")) {
                    throw BucketView.moving();
                }
                return command;
            }).toList();
        }

        @Override
        public <T> T read(Query<T> query) {
            throw new UnsupportedOperationException();
        }

        @Override
        public boolean leads() {
            return false;
        }

        @Override
        public Snapshot readAsLeader() {
            throw new UnsupportedOperationException();
        }

        @Override
        public List<Long> takeChangedScopes() {
            return List.of();
        }
    }
}
