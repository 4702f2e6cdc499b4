package io.skerry.system.power;

import static io.skerry.system.power.Phase.CHECKPOINT_INSTALL;
import static io.skerry.system.power.Phase.COMPACTION;
import static io.skerry.system.power.Phase.FIRST_START;
import static io.skerry.system.power.Phase.PURGE;
import static io.skerry.system.power.Phase.QUORUM_RECOVERY;
import static io.skerry.system.power.Phase.REAPING;
import static io.skerry.system.power.Phase.REPAIR;
import static io.skerry.system.power.Phase.RESTART;
import static io.skerry.system.power.Phase.SNAPSHOT;
import static io.skerry.system.power.Phase.SWEEPING;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.server.disk.Disk;
import io.skerry.server.node.Recovery;
import io.skerry.system.Randoms;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Cuts the power of real nodes, so that their segments, Raft logs and RocksDB lose what was not synced. They must start
 * again by themselves, and have every change that was acknowledged.
 *
 * <p>{@code -Dcuts=N} asks for at least so many, a twentieth of them in clusters. {@code -Dseed=N} repeats the choices,
 * though not the timing of threads.
 */
@Tag("slow")
@Timeout(value = 6, unit = TimeUnit.HOURS)
class PowerCutIT {
    private static final int CUTS = Integer.getInteger("cuts", 0);
    private static final int CUTS_TOGETHER = CUTS / 20;
    private static final Phase[] ALONE = {FIRST_START, RESTART, COMPACTION, SNAPSHOT, PURGE, REAPING, SWEEPING};
    private static final Phase[] TOGETHER = {CHECKPOINT_INSTALL, REPAIR, QUORUM_RECOVERY};
    private static final int CUTS_OF_A_LONE_NODE = 40;
    private static final int CUTS_OF_A_CLUSTER = 16;
    /** So that a phase which no cut can reach any more fails the test. */
    private static final int SPARE_CUTS = 150;
    private static final int LOG_SHOWN_CHARS = 100_000;
    private static final Duration UPKEEP_STARTS = Duration.ofSeconds(1);

    private final long seed = Randoms.nextSeed();
    private final Random random = new Random(seed);
    private final Tally tally = new Tally();

    @TempDir
    private Path folder;
    private Rack rack;

    @Test
    void aLoneNodeLosesNothing() throws Exception {
        run("a lone node", CUTS - CUTS_TOGETHER, ALONE, wanted -> {
            PoweredNode node = rack.addNode();
            do {
                cutStart(node);
            } while (!node.everStarted() && random.nextInt(3) > 0);
            for (Aim aim : List.of(Aim.LOG_SYNC, Aim.SEGMENT_SYNC, Aim.LOG_SYNC, Aim.LOG_SYNC)) {
                node.start();
                rack.audit(node);
                rack.cut(node, aim, () -> rack.work(node, 100));
            }
            for (int end = tally.cuts() + CUTS_OF_A_LONE_NODE; tally.cuts() < end && wanted.getAsBoolean();) {
                cutAlone(node);
            }
            node.start();
            rack.audit(node);
            rack.scrub(node);
        });
    }

    @Test
    void threeNodesLoseNothing() throws Exception {
        run("three nodes", CUTS_TOGETHER, TOGETHER, _ -> {
            List<PoweredNode> nodes = formCluster();
            int end = tally.cuts() + Math.min(CUTS_OF_A_CLUSTER, CUTS_TOGETHER - tally.cuts());
            cutAll(nodes);
            while (tally.cuts() < end || (tally.missed(REPAIR).isPresent() && tally.cuts() < SPARE_CUTS)) {
                Collections.shuffle(nodes, random);
                if (tally.cuts() < end && random.nextInt(5) < 2) {
                    cutAll(nodes);
                } else {
                    cutOne(nodes.getFirst(), nodes.subList(1, 3));
                }
            }
            rack.scrub(nodes.getFirst());
            recoverQuorum(nodes);
        });
    }

    private interface Life {
        void live(BooleanSupplier moreCutsWanted) throws Exception;
    }

    /** Goes through new clusters until there have been enough cuts, and one in each of the phases. */
    private void run(String what, int cuts, Phase[] phases, Life life) throws Exception {
        System.out.println("Power cuts of " + what + ": seed " + seed);
        BooleanSupplier wanted = () -> tally.cuts() < cuts
                || (tally.missed(phases).isPresent() && tally.cuts() < SPARE_CUTS);
        PrintStream console = System.err;
        Path log = Files.createDirectories(Path.of("target")).resolve("power-cuts-" + seed + ".log");
        do {
            // A dying node has much to say, which matters only if something is then wrong.
            PrintStream lines = new PrintStream(log.toFile(), UTF_8);
            System.setErr(lines);
            rack = new Rack(folder, random, tally);
            try {
                life.live(wanted);
            } catch (Exception | AssertionError e) {
                String said = Files.readString(log).replaceAll("\n\tat .*", "");
                console.println(rack.history() + "\n" + said.substring(Math.max(0, said.length() - LOG_SHOWN_CHARS)));
                throw new AssertionError("With seed " + seed + ", after " + tally, e);
            } finally {
                rack.close();
                System.setErr(console);
                lines.close();
            }
            System.out.println("Power cuts of " + what + ": " + tally);
        } while (wanted.getAsBoolean());
        assertThat(tally.missed(phases)).as("a phase that no cut struck").isEmpty();
        assertThat(tally.count(Rack.ACKNOWLEDGED)).isPositive();
    }

    private void cutStart(PoweredNode node) throws Exception {
        rack.cut(node, oneOf(Aim.ANYWHERE, Aim.SYNC, Aim.NAME, Aim.MANIFEST), node::start);
    }

    private void cutAlone(PoweredNode node) throws Exception {
        // Some of these name no work of a running node, and stand for a cut in the middle of its customers' changes.
        Phase target = tally.missed(ALONE).filter(phase -> phase != FIRST_START && random.nextInt(4) > 0)
                .orElseGet(() -> oneOf(Phase.values()));
        if (target == RESTART) {
            do {
                cutStart(node);
            } while (random.nextInt(3) == 0);
            return;
        }
        node.start();
        rack.audit(node);
        if (random.nextInt(12) == 0) {
            rack.scrub(node);
        }
        switch (target) {
            case COMPACTION -> cutUpkeep(node, oneOf(Aim.SEGMENTS, Aim.DEAD_SEGMENT, Aim.INDEX));
            case REAPING, SWEEPING -> cutUpkeep(node, Aim.LOG);
            case SNAPSHOT -> cutFlush(node, oneOf(Aim.ROWS, Aim.MANIFEST));
            case PURGE -> cutFlush(node, Aim.PURGE);
            default -> rack.cut(node, oneOf(Aim.ANYWHERE, Aim.LOG_SYNC, Aim.SEGMENT_SYNC), () -> rack.work(node, 100));
        }
    }

    /** A node flushes and purges after some hundred changes, and when it stops. */
    private void cutFlush(PoweredNode node, Aim aim) throws Exception {
        int changes = random.nextInt(4) == 0 ? 120 : 10;
        rack.cut(node, aim, () -> {
            rack.work(node, changes);
            node.stop();
        });
    }

    private void cutUpkeep(PoweredNode node, Aim aim) throws Exception {
        rack.work(node, 12);
        Thread.sleep(random.nextInt(300)); // reaping comes first, then sweeping, then compaction
        rack.cut(List.of(node), aim, UPKEEP_STARTS, () -> {});
    }

    /** The third node makes the cluster take on voters, each through a checkpoint. */
    private List<PoweredNode> formCluster() throws Exception {
        PoweredNode first = rack.addNode();
        first.start();
        rack.work(first, 20);
        PoweredNode second = rack.addNode();
        second.start();
        PoweredNode third = rack.addNode();
        do {
            rack.cut(third, Aim.CHECKPOINT, () -> {
                third.start();
                rack.awaitHealthOrCut(third);
            });
        } while (tally.cuts() < CUTS_TOGETHER && random.nextInt(4) > 0);
        third.start();
        rack.awaitHealth(first);
        rack.audit(third);
        return new ArrayList<>(List.of(first, second, third));
    }

    private void cutAll(List<PoweredNode> nodes) throws Exception {
        PoweredNode door = oneOf(nodes);
        rack.cut(nodes, oneOf(Aim.ANYWHERE, Aim.LOG_SYNC), Duration.ZERO, () -> rack.work(door, 50));
        Collections.shuffle(nodes, random);
        for (PoweredNode node : nodes) {
            node.start();
        }
        rack.audit(oneOf(nodes));
    }

    /** The victim misses some changes, and loses its power again while it catches up. */
    private void cutOne(PoweredNode victim, List<PoweredNode> others) throws Exception {
        PoweredNode survivor = others.getFirst();
        rack.cut(victim, oneOf(Aim.ANYWHERE, Aim.LOG_SYNC), () -> rack.work(victim, 50));
        rack.audit(survivor);
        Aim aim = tally.missed(REPAIR).isPresent()
                ? Aim.SEGMENTS
                : oneOf(Aim.SEGMENTS, Aim.CHECKPOINT, Aim.LOG_SYNC, Aim.LOG_TRUNCATION);
        rack.work(survivor, 15);
        // One restart closes the segments that the victim lacks, and the next purges them.
        for (int restart = 0; aim == Aim.CHECKPOINT && restart < 2; restart++) {
            others.forEach(PoweredNode::stop);
            for (PoweredNode other : others) {
                other.start();
            }
            rack.audit(survivor);
        }
        rack.audit(survivor);
        victim.start();
        rack.cut(victim, aim, () -> rack.awaitHealthOrCut(victim));
        victim.start();
        rack.audit(victim);
        rack.awaitHealth(victim);
    }

    /** With all the folders, and a copy of everything on the heir, this may lose nothing either. */
    private void recoverQuorum(List<PoweredNode> nodes) throws Exception {
        rack.cut(nodes, Aim.SOON, Duration.ZERO, () -> {});
        PoweredNode heir = nodes.getFirst();
        Rack.Activity recover = () -> {
            try (Recovery recovery = Recovery.prepare(Disk.LOCAL, heir.data(),
                    nodes.stream().skip(1).map(PoweredNode::data).toList(), Instant.now())) {
                assertThat(recovery.cost().lostBuckets()).isSubsetOf(rack.unbornBuckets());
                recovery.carryOut();
            }
        };
        while (Stream.of("recovery", "metadata.before-recovery").map(heir.data()::resolve).noneMatch(Files::exists)) {
            rack.cut(heir, oneOf(Aim.RECOVERY_DRAFT, Aim.RECOVERY_DECIDED), recover);
        }
        heir.start();
        rack.audit(heir);
        rack.cut(heir, Aim.ANYWHERE, () -> rack.work(heir, 50));
        heir.start();
        rack.audit(heir);
    }

    @SafeVarargs
    private <T> T oneOf(T... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private PoweredNode oneOf(List<PoweredNode> nodes) {
        return nodes.get(random.nextInt(nodes.size()));
    }
}
