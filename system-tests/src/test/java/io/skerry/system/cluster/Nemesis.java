package io.skerry.system.cluster;

import io.skerry.api.ClusterStatus;
import io.skerry.api.GroupStatus;
import io.skerry.api.NodeState;
import io.skerry.system.history.Workload;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;

/** Deals faults from a shuffled deck. Most hit the leader of the bucket that is in use, and some come in pairs. */
final class Nemesis {
    enum Fault {
        KILL,
        PAUSE,
        /** A paused node loses its peers too, and wakes without them, while calls wait and it may think that it leads. */
        OVERSLEEP,
        /** A node loses its peers, and clients still reach it. */
        ISOLATE,
        /** A node hears its peers and they do not hear it, or the other way round. */
        ONE_WAY,
        /** Some links fail, so that nodes disagree about who is there. */
        SPLIT,
        /** A node's answers to clients are lost. */
        LOST_REPLIES,
        CLOCK_AHEAD,
        CLOCK_BEHIND,
        FULL_DISK,
        MOVE,
        /** A node comes back without its metadata, and perhaps without its pieces. */
        WIPE,
        KILL_ALL,
        /** A node is lost with all that it had, and a new one joins. */
        REPLACE,
        /** A node joins, and another is drained while later faults strike. */
        JOIN_AND_DRAIN
    }

    /** Those that are over in seconds. */
    static final Set<Fault> QUICK = EnumSet.range(Fault.KILL, Fault.WIPE);
    private static final List<Fault> SECONDS = List.copyOf(EnumSet.range(Fault.KILL, Fault.FULL_DISK));
    /** The first of each hits the busy bucket's leader and nothing else, so that the shortest run sees it replaced. */
    private static final Set<Fault> OF_LEADERS = EnumSet.range(Fault.KILL, Fault.LOST_REPLIES);
    /** The clocks of two nodes may differ by a day. */
    private static final Duration MOST_SKEW = Duration.ofHours(11);

    private final Cluster cluster;
    private final Fleet fleet;
    private final Workload workload;
    private final Random random;
    private final Duration longestFault;
    private final Map<Fault, Integer> counts = new EnumMap<>(Fault.class);
    private final Set<Fault> dealt = EnumSet.noneOf(Fault.class);
    private final Set<Machine> paused = new HashSet<>();
    private Machine draining;

    Nemesis(Cluster cluster, Fleet fleet, Workload workload, Random random, Duration longestFault) {
        this.cluster = cluster;
        this.fleet = fleet;
        this.workload = workload;
        this.random = random;
        this.longestFault = longestFault;
    }

    /** Deals each of the faults once, and then goes on until the time is up. */
    void run(Set<Fault> faults, Duration time) throws Exception {
        long start = System.nanoTime();
        List<Fault> deck = new ArrayList<>();
        while (!dealt.containsAll(faults) || System.nanoTime() - start < time.toNanos()) {
            if (deck.isEmpty()) {
                deck.addAll(faults);
                if (!counts.isEmpty()) {
                    deck.addAll(SECONDS); // which cost little, and so come twice as often
                }
                Collections.shuffle(deck, random);
            }
            strike(deck.removeLast());
            workload.assertNoSurprise();
        }
        for (Machine machine : fleet.machines()) {
            machine.setClockOffset(Duration.ZERO);
        }
        settle();
        cluster.await("every protocol makes changes", workload.progress());
    }

    Map<Fault, Integer> counts() {
        return counts;
    }

    private void strike(Fault fault) throws Exception {
        if (fault == Fault.WIPE || fault == Fault.REPLACE || fault == Fault.JOIN_AND_DRAIN) {
            settle(); // a second loss before the first is made good is more than the cluster promises to survive
        }
        workload.turnToAnyBucket(random);
        ClusterStatus status = fleet.status();
        if (draining != null && draining.node.in(status).state() == NodeState.DRAINED) {
            removeDrained(status);
            status = fleet.status();
        }
        boolean isFirst = dealt.add(fault);
        boolean isAimed = isFirst && OF_LEADERS.contains(fault);
        Machine victim = victimIn(status, isAimed ? 0 : random.nextInt(10));
        boolean hasSpare = status.groups().stream().allMatch(group -> group.survives() > 0) && draining == null;
        workload.burst();
        Thread.sleep(random.nextInt(100, 400));
        inflict(fault, victim, status);
        long millis = random.nextLong(longestFault.toMillis() / 4, longestFault.toMillis());
        boolean isPaired = fault != Fault.KILL_ALL && !isAimed && random.nextInt(3) == 0;
        if (isPaired) {
            long delay = fault == Fault.MOVE ? random.nextLong(500) : random.nextLong(millis);
            Thread.sleep(delay);
            millis -= delay / 2;
            workload.burst();
            inflict(pick(SECONDS), pick(othersThan(victim)), status);
        }
        Thread.sleep(fault == Fault.KILL_ALL ? 0 : fault == Fault.OVERSLEEP ? millis / 4 : millis);
        if (!isPaired && hasSpare && SECONDS.contains(fault) && (isFirst || random.nextBoolean())) {
            cluster.await("every protocol makes changes in spite of it", workload.progress());
        }
        workload.burst();
        heal();
        cluster.await("every protocol makes changes", workload.progress());
    }

    private void inflict(Fault fault, Machine victim, ClusterStatus status) throws Exception {
        Journal.note("FAULT %s %s", fault, victim);
        counts.merge(fault, 1, Integer::sum);
        switch (fault) {
            case KILL -> victim.node.kill();
            case PAUSE -> {
                victim.node.setPaused(true);
                paused.add(victim);
            }
            case OVERSLEEP -> oversleep(victim);
            case ISOLATE -> cut(List.of(victim), othersThan(victim), true);
            case ONE_WAY -> {
                boolean isMute = random.nextBoolean();
                cut(isMute ? List.of(victim) : othersThan(victim), isMute ? othersThan(victim) : List.of(victim),
                        false);
            }
            case SPLIT -> split(victim);
            case LOST_REPLIES -> fleet.network.drop(victim.host, fleet.network.clientAddress());
            case CLOCK_AHEAD -> skew(victim, 1);
            case CLOCK_BEHIND -> skew(victim, -1);
            case FULL_DISK -> victim.fillDisk();
            case MOVE -> move(status);
            case WIPE -> {
                victim.node.kill();
                victim.wipe("metadata");
                if (random.nextBoolean()) {
                    victim.wipe("device");
                }
            }
            case KILL_ALL -> fleet.machines().forEach(machine -> machine.node.kill());
            case REPLACE -> {
                victim.node.kill();
                fleet.join();
                fleet.remove(victim, victim.node.in(status).id());
                workload.use(fleet.gateways());
            }
            case JOIN_AND_DRAIN -> {
                fleet.join();
                workload.use(fleet.gateways());
                fleet.insist(victim + " drains", admin -> admin.drainNode(victim.node.in(status).id()));
                draining = victim;
            }
        }
    }

    /** All but the clocks, which stay wrong under later faults. */
    private void heal() throws Exception {
        Journal.note("healing");
        fleet.network.heal();
        for (Machine machine : fleet.machines()) {
            machine.freeDisk();
            if (paused.remove(machine)) {
                machine.node.setPaused(false);
            }
        }
        cluster.start(fleet.machines().stream().map(machine -> machine.node).filter(node -> !node.running()).toList());
    }

    private void settle() throws Exception {
        if (draining != null) {
            removeDrained(cluster.awaitStatus(draining + " is drained",
                    status -> draining.node.in(status).state() == NodeState.DRAINED));
        }
        cluster.awaitHealthy();
    }

    private void removeDrained(ClusterStatus status) throws Exception {
        fleet.remove(draining, draining.node.in(status).id());
        workload.use(fleet.gateways());
        draining = null;
    }

    /** Of ten draws, six name the leader of the busy bucket and two that of the control group. */
    private Machine victimIn(ClusterStatus status, int draw) {
        Machine any = pick(fleet.machines());
        String id = draw < 6
                ? ClusterTest.leaderOf(status, workload.busyBucket())
                : status.groups().getFirst().leader();
        return fleet.machines().stream().filter(machine -> draw < 8 && machine.node.in(status).id().equals(id))
                .findAny().orElse(any);
    }

    /** For longer than an election, and less than the 5 s after which a node doubts all that it knows. */
    private void oversleep(Machine victim) throws IOException, InterruptedException {
        victim.node.setPaused(true);
        Thread.sleep(1500);
        workload.burst();
        cut(List.of(victim), othersThan(victim), true);
        Thread.sleep(random.nextInt(1500, 2500));
        victim.node.setPaused(false);
    }

    /** The victim's side is a minority. Half of the time one node still reaches both sides. */
    private void split(Machine victim) throws IOException, InterruptedException {
        List<Machine> far = new ArrayList<>(othersThan(victim));
        Collections.shuffle(far, random);
        List<Machine> near = new ArrayList<>(List.of(victim));
        if (far.size() > 3) {
            near.add(far.removeLast());
        }
        if (near.size() == 1 || random.nextBoolean()) {
            far.removeLast();
        }
        cut(near, far, true);
    }

    private void cut(List<Machine> senders, List<Machine> receivers, boolean bothWays)
            throws IOException, InterruptedException {
        for (Machine sender : senders) {
            for (Machine receiver : receivers) {
                fleet.network.drop(sender.host, receiver.host.address());
                if (bothWays) {
                    fleet.network.drop(receiver.host, sender.host.address());
                }
            }
        }
    }

    /** Seconds are as likely as minutes or hours. Another node's clock is put right, which is a jump too. */
    private void skew(Machine victim, int sign) throws IOException {
        long seconds = sign * Math.round(Math.pow((double) MOST_SKEW.toSeconds(), random.nextDouble(0.1, 1)));
        Machine other = pick(othersThan(victim));
        Journal.note("the clock of %s is off by %d s, and that of %s is right", victim, seconds, other);
        victim.setClockOffset(Duration.ofSeconds(seconds));
        other.setClockOffset(Duration.ZERO);
    }

    /** To an empty shard, from which evening out the shards has no reason to move it on. */
    private void move(ClusterStatus status) throws Exception {
        String bucket = workload.busyBucket();
        int target = pick(status.groups().stream().map(GroupStatus::number).filter(shard -> shard > 0 && status
                .buckets().stream().noneMatch(each -> each.shard() == shard || each.movingTo() == shard)).toList());
        fleet.insist(bucket + " starts for shard " + target, admin -> {
            admin.moveBucket(bucket, target);
            return target;
        });
    }

    private List<Machine> othersThan(Machine one) {
        return fleet.machines().stream().filter(machine -> !machine.equals(one)).toList();
    }

    private <T> T pick(List<T> among) {
        return among.get(random.nextInt(among.size()));
    }
}
