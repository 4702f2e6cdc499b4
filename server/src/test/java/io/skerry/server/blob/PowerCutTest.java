package io.skerry.server.blob;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.skerry.api.StoreException;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Writers, frees and compaction run until the power fails at a random call, which may be one of recovery's own. */
class PowerCutTest extends RigTest {
    private static final int CUTS = Integer.getInteger("cuts", 120);
    private static final int WRITERS = 3;

    private final Set<Piece> acknowledged = ConcurrentHashMap.newKeySet();
    private final Set<Piece> inFlight = ConcurrentHashMap.newKeySet();

    @ParameterizedTest
    @EnumSource(Durability.class)
    void nothingAcknowledgedIsLost(Durability durability) throws IOException {
        rig.options = new DeviceOptions(durability, 200_000, 0);
        for (int cut = 0; cut < CUTS; cut++) {
            if (rig.random.nextInt(3) == 0) {
                // Too little to flush the index, so segments are deleted the other way.
                rig.disk.setCapacity(30 << 20);
            }
            runUntilPowerCut();
            if (rig.random.nextInt(20) == 0 && Files.exists(rig.dir.resolve("index"))) {
                rig.deleteIndex();
            }
        }
        rig.open();
        check();
        rig.list().forEach(rig.device::free);
        rig.compact();
        assertThat(rig.segmentFileBytes()).isZero();
    }

    @Test
    void thisTestFailsWithoutTheSyncs() throws IOException {
        rig.open();
        assertThatThrownBy(() -> {
            for (int cut = 0; cut < 100; cut++) {
                rig.crash();
                rig.disk.ignoreSyncs();
                runUntilPowerCut();
            }
        }).isInstanceOf(AssertionError.class);
    }

    private void runUntilPowerCut() throws IOException {
        rig.disk.cutPowerAfter(rig.random.nextInt(rig.random.nextInt(4) == 0 ? 14 : 150));
        try {
            rig.open();
            check();
            work();
        } catch (IOException | StoreException e) {
            if (!rig.disk.isPowerCut()) {
                throw e;
            }
        }
        rig.crash();
    }

    private void check() {
        List<String> problems = rig.device.problems();
        if (!rig.disk.isPowerCut()) {
            assertThat(problems).isEmpty();
        }
        rig.assertReadable(acknowledged);
        // Unacknowledged and freed pieces may be there too, but only whole.
        rig.assertReadable(rig.list());
    }

    private void work() {
        List<CompletableFuture<Void>> tasks = new ArrayList<>();
        for (int writer = 0; writer < WRITERS; writer++) {
            tasks.add(untilPowerCut(this::write));
        }
        tasks.add(untilPowerCut(this::freeAndCompact));
        CompletableFuture.allOf(tasks.toArray(CompletableFuture<?>[]::new)).join();
    }

    private CompletableFuture<Void> untilPowerCut(Consumer<Random> step) {
        Random random = new Random(rig.random.nextLong());
        return CompletableFuture.runAsync(() -> {
            try {
                while (!rig.disk.isPowerCut()) {
                    step.accept(random);
                }
            } catch (StoreException e) {
                if (!rig.disk.isPowerCut()) {
                    throw e;
                }
            } finally {
                rig.disk.cutPower();
            }
        }, task -> Thread.ofPlatform().start(task));
    }

    private void write(Random random) {
        if (acknowledged.size() > 60) {
            // Lets upkeep, which waits for real flushes of the index, have its share of the cuts.
            LockSupport.parkNanos(1_000_000);
            return;
        }
        Piece piece = rig.newPiece(random.nextInt(30) == 0 ? 600_000 : random.nextInt(20_000));
        inFlight.add(piece);
        try {
            rig.write(piece);
            if (rig.options.durability() == Durability.SYNC) {
                acknowledged.add(piece);
            } else if (random.nextBoolean()) {
                rig.device.sync();
                acknowledged.add(piece);
            }
        } finally {
            inFlight.remove(piece);
        }
    }

    private void freeAndCompact(Random random) {
        for (Piece piece : rig.list()) {
            if (!inFlight.contains(piece) && random.nextInt(4) == 0) {
                acknowledged.remove(piece);
                rig.device.free(piece);
            }
        }
        rig.compact(random.nextBoolean() ? 1 : 8);
    }
}
