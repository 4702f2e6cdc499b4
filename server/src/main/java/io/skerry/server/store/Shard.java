package io.skerry.server.store;

import io.skerry.api.Precondition;
import io.skerry.server.kv.Snapshot;
import io.skerry.server.namespace.BucketView;
import io.skerry.server.namespace.ShardCommand;
import io.skerry.server.namespace.ShardView;
import io.skerry.server.raft.Group;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A shard's group, spoken to in commands and views. */
public final class Shard {
    private final Group group;
    private final InstantSource clock;
    private final WorkBudget work = new WorkBudget();
    private final Set<Long> changed = ConcurrentHashMap.newKeySet();

    public Shard(Group group, InstantSource clock) {
        this.group = group;
        this.clock = clock;
    }

    /** Nanoseconds since 1970, as commands carry them. */
    public long now() {
        return ChronoUnit.NANOS.between(Instant.EPOCH, clock.instant());
    }

    public byte[] submit(long bucket, ShardCommand command) {
        return submit(bucket, command, now());
    }

    byte[] submit(long bucket, ShardCommand command, long now) {
        int weight = command.weight();
        work.take(weight);
        try {
            return group.submit(bucket, command.encode(now));
        } finally {
            work.give(weight);
            noteChange(bucket);
        }
    }

    /** Deletes in as few commands and log entries as their limits allow. A failure may leave some keys deleted. */
    void deleteAll(long bucket, List<String> keys) {
        List<ShardCommand> commands = WorkBudget
                .split(keys, ShardCommand.MAX_KEYS, ShardCommand::components, ShardCommand.MAX_COMPONENTS).stream()
                .<ShardCommand>map(some -> new ShardCommand.DeleteObjects(some, Precondition.NONE)).toList();
        WorkBudget.split(commands, Integer.MAX_VALUE, ShardCommand::weight, WorkBudget.WEIGHT)
                .forEach(some -> submitTogether(bucket, some));
    }

    private void submitTogether(long bucket, List<ShardCommand> commands) {
        int weight = commands.stream().mapToInt(ShardCommand::weight).sum();
        work.take(weight);
        try {
            long now = now();
            group.submitAll(bucket, commands.stream().map(command -> command.encode(now)).toList());
        } finally {
            work.give(weight);
            noteChange(bucket);
        }
    }

    /** Runs a query against one snapshot that holds every acknowledged command. */
    public <T extends @Nullable Object> T read(long bucket, Function<BucketView, T> query) {
        try (Snapshot snapshot = group.read()) {
            return query.apply(new BucketView(snapshot, bucket));
        }
    }

    public <T extends @Nullable Object> T readShard(Function<ShardView, T> query) {
        try (Snapshot snapshot = group.read()) {
            return query.apply(new ShardView(snapshot));
        }
    }

    /** Asks upkeep to look at a bucket. */
    public void noteChange(long bucket) {
        if (!changed.contains(bucket)) {
            changed.add(bucket);
        }
    }

    /** The buckets noted since the last call, so that upkeep costs nothing for the idle ones. */
    public List<Long> takeChanged() {
        List<Long> taken = List.copyOf(changed);
        taken.forEach(changed::remove);
        return taken;
    }
}
