package io.skerry.system.fault;

import static io.skerry.system.Randoms.seeded;
import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.Store;
import io.skerry.api.StoreException;
import io.skerry.server.disk.Disk;
import io.skerry.server.kv.Database;
import io.skerry.server.node.StartException;
import io.skerry.system.contract.LocalCluster;
import io.skerry.system.fault.LoneFolder.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Files decay, while their node is stopped and while it runs. {@code -Drots=N} harms each kind N times. */
@Tag("slow")
@Timeout(value = 2, unit = TimeUnit.HOURS)
class RotIT {
    private static final int PASSES = Integer.getInteger("rots", 1);
    private static final Comparator<Path> BY_LENGTH = Comparator.comparingLong(file -> file.toFile().length());

    private final Random random = seeded();
    private final List<String> harm = new ArrayList<>();
    @TempDir
    private Path folder;

    private CacheRinse rinse;

    @BeforeEach
    void prepare() throws IOException {
        rinse = new CacheRinse(folder.resolve("zeros"));
    }

    @AfterEach
    void closeRinse() {
        rinse.close();
    }

    @Test
    void aLoneNodeServesNothingWrongAndNamesWhatItHasLost() throws Exception {
        LoneFolder lone = new LoneFolder(folder.toRealPath().resolve("data"));
        Map<Outcome, Integer> outcomes = new EnumMap<>(Outcome.class);
        Set<FileKind> kinds = EnumSet.copyOf(lone.restore(true).keySet());
        kinds.addAll(lone.restore(false).keySet());
        for (int pass = 0; pass < PASSES; pass++) {
            for (FileKind kind : kinds) {
                // What a killed node wrote last, to its log or its head, cannot be told from a torn write.
                boolean killed = kind != FileKind.OPEN_LOG && random.nextBoolean();
                List<Path> files = lone.restore(killed).get(kind);
                if (killed && kind == FileKind.SEGMENT) {
                    files.removeLast();
                }
                Path file = any(files != null ? files : lone.restore(!killed).get(kind));
                try {
                    if (random.nextInt(3) == 0) {
                        lone.run(kind, file, () -> strike(file));
                    } else {
                        strike(file);
                    }
                    if (kind == FileKind.TABLE || kind == FileKind.INDEX_TABLE) {
                        rinse.run();
                    }
                    outcomes.merge(lone.run(kind, file, () -> {}), 1, Integer::sum);
                } catch (AssertionError e) {
                    throw new AssertionError("After " + harm.getLast() + ", killed: " + killed, e);
                }
            }
        }
        System.out.println("RotIT alone: " + harm.size() + " files of " + kinds.size() + " kinds cost " + outcomes);
        assertThat(outcomes).containsKeys(Outcome.NOTHING, Outcome.THE_START);

        // Chance seldom harms what only a later read meets.
        for (FileKind kind : List.of(FileKind.TABLE, FileKind.SEGMENT)) {
            Path file = Collections.max(lone.restore(false).get(kind), BY_LENGTH);
            Rot.flipBit(file, (int) Files.size(file) / 2, random);
            rinse.run();
            assertThat(lone.run(kind, file, () -> {})).as("%s", file).isEqualTo(Outcome.SOME_REQUESTS);
        }
    }

    @Test
    void aNodeWithPeersRebuildsItself() throws Exception {
        try (LocalCluster cluster = new LocalCluster(Goods::config)) {
            for (int node = 0; node < 3; node++) {
                cluster.add(data(node));
            }
            new Watch(cluster.root(0)).untilHealthy();
            Goods goods = new Goods(cluster.root(0), 6);
            goods.add(cluster.root(0), 2);
            Set<FileKind> harmed = EnumSet.noneOf(FileKind.class);
            for (int round = 0; round < 2 * PASSES; round++) {
                int victim = random.nextInt(3);
                int before = harm.size();
                try {
                    Store witness = cluster.root((victim + 1) % 3);
                    if (round % 2 == 0) {
                        cluster.stop(victim);
                        strikeAllOver(data(victim), harmed);
                        rinse.run();
                        cluster.restart(victim);
                    } else {
                        strikeTables(data(victim));
                        rinse.run();
                    }
                    goods.assertIntact(cluster.root(victim));
                    goods.add(cluster.root(victim), 1);
                    awaitSound(data(victim), new Watch(witness));
                    goods.assertIntact(witness);
                } catch (AssertionError | StartException e) {
                    throw new AssertionError("After " + harm.subList(before, harm.size()), e);
                }
            }
            System.out.println("RotIT with peers: " + harm.size() + " files of " + harmed.size() + " kinds in "
                    + 2 * PASSES + " rounds, " + goods.size() + " objects");
            assertThat(harmed).contains(FileKind.NODE, FileKind.SEGMENT, FileKind.TABLE, FileKind.OPEN_LOG);
        }
    }

    /** One file of each kind outside the groups, and in each group one that it needs and any that it does not. */
    private void strikeAllOver(Path data, Set<FileKind> harmed) throws IOException {
        Set<Integer> groups = new HashSet<>();
        List<Map.Entry<FileKind, List<Path>>> kinds = new ArrayList<>(FileKind.sort(data).entrySet());
        Collections.shuffle(kinds, random);
        for (Map.Entry<FileKind, List<Path>> each : kinds) {
            FileKind kind = each.getKey();
            List<Path> files = each.getValue().stream().filter(file -> kind.cost == FileKind.Cost.NOTHING
                    || kind.groupOf(data, file).stream().noneMatch(groups::contains)).toList();
            // One fault in the index would hide the others.
            if (!files.isEmpty() && (!kind.name().startsWith("INDEX") || groups.add(-1))) {
                Path file = any(files);
                if (kind.cost != FileKind.Cost.NOTHING) {
                    kind.groupOf(data, file).ifPresent(groups::add);
                }
                strike(file);
                harmed.add(kind);
            }
        }
    }

    /** These are the files that a running node reads again. */
    private void strikeTables(Path data) throws IOException {
        for (Path dir : Stream.concat(databases(data).stream(), Stream.of(data.resolve("device/segments"))).toList()) {
            try (Stream<Path> all = Files.list(dir)) {
                List<Path> files = all.filter(file -> file.toString().matches(".*\\.(sst|seg)")).sorted().toList();
                if (!files.isEmpty()) {
                    strike(any(files));
                }
            }
        }
    }

    private void awaitSound(Path data, Watch watch) throws InterruptedException {
        long damaged = watch.scrub();
        watch.until("sound databases", _ -> databases(data).stream().allMatch(this::isSound));
        if (damaged > 0) {
            watch.untilHealthy();
            assertThat(watch.scrub()).as("pieces that are still damaged").isZero();
        }
        watch.untilHealthy();
    }

    /** Looks at links to its files, since opening it would delete a manifest that its node is just writing. */
    private boolean isSound(Path dir) {
        try {
            Path links = Files.createTempDirectory(folder, "links");
            for (String name : Disk.LOCAL.list(dir)) {
                Files.createLink(links.resolve(name), dir.resolve(name));
            }
            try (Database database = Database.openReadOnly(links)) {
                database.verify();
            }
            return true;
        } catch (IOException | StoreException _) {
            return false;
        }
    }

    private static List<Path> databases(Path data) {
        return Stream.concat(Stream.of("device/index"), IntStream.range(0, 7).mapToObj(n -> "metadata/rows/" + n))
                .map(data::resolve).toList();
    }

    private void strike(Path file) throws IOException {
        try {
            harm.add(Rot.strike(file, random));
        } catch (NoSuchFileException _) {
            harm.add("nothing, since the running node had replaced " + file);
        }
    }

    /** The longer of two, as decay would choose. */
    private Path any(List<Path> files) {
        return random.ints(2, 0, files.size()).mapToObj(files::get)
                .max(BY_LENGTH).orElseThrow();
    }

    private Path data(int node) {
        return folder.resolve("node" + node);
    }
}
