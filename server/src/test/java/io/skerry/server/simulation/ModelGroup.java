package io.skerry.server.simulation;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.control.ControlCommand;
import io.skerry.server.control.ControlMachine;
import io.skerry.server.control.GroupRecord;
import io.skerry.server.kv.MemoryRows;
import io.skerry.server.kv.MutableRows;
import io.skerry.server.kv.Rows;
import io.skerry.server.kv.Snapshot;
import io.skerry.server.namespace.BucketView;
import io.skerry.server.namespace.ChunkRow;
import io.skerry.server.namespace.Commands;
import io.skerry.server.namespace.FileCommand;
import io.skerry.server.namespace.ShardCommand;
import io.skerry.server.namespace.ShardMachine;
import io.skerry.server.raft.Group;
import io.skerry.server.raft.Machine;
import io.skerry.server.raft.ProposerRig;
import io.skerry.server.raft.Query;
import io.skerry.server.raft.Session;
import java.util.Collections;
import java.util.HexFormat;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/**
 * A metadata group whose consensus is taken for granted: one copy of the rows, and a leader by decree. An entry may
 * reach the log late, twice or never, and its answer may be lost, so the sessions have all their work to do.
 */
final class ModelGroup {
    private static final int ATTEMPTS = 3;

    final int number;
    final MemoryRows rows = new MemoryRows();

    private final World world;
    private final Scheduler scheduler;
    private final Machine machine;
    private final Map<Host, Set<Long>> changedScopes = new LinkedHashMap<>();
    private final Set<byte[]> executed = Collections.newSetFromMap(new IdentityHashMap<>());
    private Host leader;
    private Host deposed;
    private long deposedKnowsAtNanos;

    ModelGroup(World world, int number) {
        this.world = world;
        this.scheduler = world.scheduler;
        this.number = number;
        this.machine = number == GroupRecord.CONTROL ? new ControlMachine() : new ShardMachine();
    }

    Host leader() {
        return leader;
    }

    /** The former leader goes on believing that it leads for a while. */
    void elect(Host next) {
        deposed = leader;
        deposedKnowsAtNanos = scheduler.nowNanos() + world.mix.longTimeNanos(scheduler.random);
        leader = next;
        world.note(() -> "group " + number + " is led by " + next);
    }

    /** Applies a command that no node has sent. */
    void decree(long scope, byte[] command) {
        machine.apply(scope, command, rows);
    }

    /** For one life of a host. */
    Group reachedFrom(Host host, long boot) {
        changedScopes.put(host, new TreeSet<>());
        return new Access(host, boot);
    }

    private <T> T apply(Host sender, BiFunction<Machine, MutableRows, T> entry) {
        Watch watch = new Watch(sender);
        T outcomes = entry.apply(watch, rows);
        if (number != GroupRecord.CONTROL) {
            watch.scopes.forEach(bucket -> world.checker.changed(this, bucket));
        }
        changedScopes.values().forEach(scopes -> scopes.addAll(watch.scopes));
        return outcomes;
    }

    private static StoreException noQuorum() {
        return new StoreException(Refusal.UNAVAILABLE, "No answer from the group");
    }

    /** Sees the commands of one entry that the sessions let through. */
    private final class Watch implements Machine {
        private final Host sender;
        private final Set<Long> scopes = new TreeSet<>();

        Watch(Host sender) {
            this.sender = sender;
        }

        @Override
        public byte[] apply(long scope, byte[] encoded, MutableRows changes) {
            Object command = number == GroupRecord.CONTROL ? ControlCommand.decode(encoded) : Commands.decode(encoded);
            Supplier<String> told = () -> "group " + number + ", bucket " + scope + ", from " + sender + ": " + command;
            if (!executed.add(encoded)) {
                throw new AssertionError("A command is executed twice: " + told.get());
            }
            scopes.add(scope);
            try {
                List<ChunkRow> swapped = command instanceof ShardCommand.Mend(var mendings)
                        ? mendings.stream().map(each -> new BucketView(changes, scope).chunk(each.chunk())).toList()
                        : List.of();
                byte[] result = machine.apply(scope, encoded, changes);
                world.note(() -> told.get() + (result.length == 0 ? "" : " -> " + HexFormat.of().formatHex(result)));
                for (int at = 0; at < swapped.size(); at++) {
                    checkSwap(((ShardCommand.Mend) command).mendings().get(at), swapped.get(at), result[at] != 0);
                }
                count(command);
                return result;
            } catch (StoreException e) {
                world.note(() -> told.get() + " is refused: " + e.getMessage());
                if (e.getMessage().contains("may have been swept")) {
                    world.count(Event.WRITES_REFUSED_AS_TOO_OLD);
                }
                throw e;
            }
        }

        @Override
        public byte[] answer(byte[] query, Rows snapshot) {
            return machine.answer(query, snapshot);
        }

        /** A swap that was overtaken would undo a newer sealing, another repair or a report of damage. */
        private void checkSwap(ShardCommand.Mending swap, ChunkRow row, boolean isTaken) {
            if (row != null && !row.blob().equals(swap.before())) {
                world.count(Event.SWAPS_OVERTAKEN);
                if (isTaken) {
                    throw new AssertionError("A swap has undone " + row.blob() + ": " + swap);
                }
            } else if (row != null) {
                world.count(isTaken ? Event.SWAPS_TAKEN : Event.SWAPS_TOO_OLD);
            }
            if (isTaken && swap.before().dataPieces() != swap.after().dataPieces()) {
                world.count(Event.CODES_CHANGED);
            }
        }

        private void count(Object command) {
            if (command instanceof ShardCommand.AbandonStream) {
                world.count(Event.STREAMS_ABANDONED);
            } else if (command instanceof FileCommand.Relocate) {
                world.count(Event.FILES_DEFRAGMENTED);
            } else if (command instanceof ShardCommand.TakeRows take && take.page().last() != null) {
                world.count(Event.BUCKETS_MOVED);
            } else if (command instanceof ShardCommand.DeleteBucket) {
                world.count(Event.BUCKETS_DELETED);
            } else if (command instanceof ControlCommand.ChangeNode change) {
                world.operator.changed(change);
            }
        }
    }

    private final class Access implements Group, ProposerRig.Log {
        private final Host host;
        private final ProposerRig proposer;

        Access(Host host, long boot) {
            this.host = host;
            this.proposer = new ProposerRig(new Session(host.id, boot), this);
        }

        @Override
        public byte[] submit(long scope, byte[] command) {
            return submitEach(scope, List.of(command)).getFirst().get();
        }

        @Override
        public List<Supplier<byte[]>> submitEach(long scope, List<byte[]> commands) {
            if (world.isStormy() && Thread.currentThread().getName().startsWith(world.mix.laggard())
                    && scheduler.chance(0.4)) {
                scheduler.sleep(world.mix.longTimeNanos(scheduler.random));
            }
            return proposer.submit(scope, commands);
        }

        @Override
        public <T> T append(BiFunction<Machine, MutableRows, T> entry) {
            CompletableFuture<T> answer = new CompletableFuture<>();
            AtomicBoolean arrived = new AtomicBoolean();
            for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
                do {
                    send(entry, arrived, answer);
                } while (world.isStormy() && scheduler.chance(world.mix.duplicates()));
                if (StandIns.within(world.mix.pace().epoch().toNanos(), answer::get)) {
                    return answer.join();
                }
            }
            throw noQuorum();
        }

        @Override
        public <T> T read(Query<T> query) {
            ask();
            try {
                return query.run(rows);
            } finally {
                scheduler.sleep(world.network.delayNanos());
            }
        }

        @Override
        public boolean leads() {
            return host.equals(leader) || (host.equals(deposed) && scheduler.nowNanos() < deposedKnowsAtNanos);
        }

        /** No query waits between taking and closing one, so the rows themselves will do. */
        @Override
        public Snapshot readAsLeader() {
            ask();
            if (!host.equals(leader)) {
                throw noQuorum();
            }
            return rows.asSnapshot(() -> scheduler.sleep(world.network.delayNanos()));
        }

        @Override
        public List<Long> takeChangedScopes() {
            Set<Long> scopes = changedScopes.get(host);
            List<Long> taken = List.copyOf(scopes);
            scopes.clear();
            return taken;
        }

        /** The rows are read as the call begins, since that leaves the most time for them to go out of date. */
        private void ask() {
            if (world.network.loses(host)) {
                scheduler.sleep(world.mix.pace().tick().toNanos());
                throw noQuorum();
            }
        }

        private <T> void send(BiFunction<Machine, MutableRows, T> entry, AtomicBoolean arrived,
                CompletableFuture<T> answer) {
            if (world.network.loses(host)) {
                return;
            }
            Scheduler.Program sender = scheduler.current();
            scheduler.outside().after(world.network.delayNanos(), () -> {
                if (arrived.getAndSet(true)) {
                    world.count(Event.ENTRIES_REPEATED);
                    world.note(() -> "group " + number + " gets an entry of " + host + " again");
                }
                T outcomes = apply(host, entry);
                if (!world.network.loses(host)) {
                    sender.after(world.network.delayNanos(), () -> answer.complete(outcomes));
                }
            });
        }
    }
}
