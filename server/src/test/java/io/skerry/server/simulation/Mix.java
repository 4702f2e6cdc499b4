package io.skerry.server.simulation;

import io.skerry.api.BucketSettings;
import io.skerry.api.Protection;
import io.skerry.server.upkeep.Pace;
import java.time.Duration;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/**
 * What one world is made of. Each leaves out many kinds of fault and call, so that the rest meet each other often.
 *
 * @param laggard how the names start of the threads that often pause between a decision and its command
 * @param stalls the share of messages and disk calls that take several epochs
 * @param recalls the share of changes that are made under a request, and recalled if their answer is lost
 */
record Mix(int nodes, int devices, int clients, int keys, BucketSettings settings, boolean versioned, Pace pace,
        String laggard, double stalls, double losses, double duplicates, double recalls, List<Client.Call> calls,
        List<Operator.Act> acts) {
    /** Each has a spare piece. */
    static final List<Protection> PROTECTIONS = List.of(Protection.copies(2), Protection.copies(3),
            Protection.coded(2, 1), Protection.coded(2, 2), Protection.coded(3, 1));

    static Mix draw(Scheduler dice) {
        Duration tick = Duration.ofMillis(dice.pick(List.of(120, 200)));
        Pace pace = new Pace(tick, tick.multipliedBy(dice.random.nextInt(2)), tick, tick.multipliedBy(8),
                Pace.DEFAULT.scrub(), tick.multipliedBy(dice.pick(List.of(1, 4, 100))));
        List<Client.Call> calls = someOf(Client.Call.values(), Client.Call.PUT, dice);
        // The files of a bucket with versions cannot be written.
        boolean versioned = calls.stream().noneMatch(Client.Call::isOfFile) && dice.chance(0.5);
        return new Mix(dice.pick(List.of(1, 2, 3, 3, 3, 3, 4, 4)), dice.chance(0.1) ? 2 : 1, dice.random.nextInt(2, 4),
                dice.random.nextInt(1, 4),
                BucketSettings.DEFAULT.withDedup(dice.chance(0.5)).withProtection(dice.pick(PROTECTIONS)), versioned,
                pace, dice.pick(List.of("nobody", "client", "repair", "repair", "space", "moves")),
                dice.pick(List.of(0.0, 0.01, 0.02, 0.05)), dice.pick(List.of(0.0, 0.0, 0.02, 0.1)),
                dice.pick(List.of(0.0, 0.1, 0.3)), dice.pick(List.of(0.0, 0.7)),
                calls, someOf(Operator.Act.values(), Operator.Act.ELECT, dice));
    }

    /** Whether a worker of upkeep can have work here. Idle ones would take much of a world's time. */
    boolean needs(String worker) {
        return switch (worker) {
            // These need real groups and folders, or what no world has.
            case "groups", "devices", "decay", "leases", "keys", "lifecycle" -> false;
            case "scrub" -> acts.contains(Operator.Act.SCRUB);
            case "moves" -> acts.contains(Operator.Act.MOVE) || calls.contains(Client.Call.RECYCLE_BUCKET);
            default -> true;
        };
    }

    /** Up to several epochs. */
    long longTimeNanos(RandomGenerator random) {
        return random.nextLong(8 * pace.tick().toNanos());
    }

    private static <T> List<T> someOf(T[] all, T always, Scheduler dice) {
        return Stream.of(all).filter(each -> each.equals(always) || dice.chance(0.4)).toList();
    }
}
