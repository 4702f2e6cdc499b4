package io.skerry.server.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.server.Seeds;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Whole clusters in miniature, each decided by one seed. {@code -Dseeds=N} runs that many, from {@code -Dseed=N} on; a
 * seed that is given alone is replayed. One that fails leaves its trace in a file.
 *
 * <p>Real are the store with its files, the pieces, the devices, upkeep, both state machines, and the proposers and
 * sessions around them. Modelled are consensus, the network, disks, RocksDB, the registration of nodes, and time.
 */
class SimulationTest {
    private static final int SHORT_RUN = 250;
    private static final int WORLDS_PER_REPORT = 5000;
    private static final Path TRACE = Path.of("target", "simulation-trace.txt");

    private static MethodHandle world;

    @BeforeAll
    static void loadModel() throws ReflectiveOperationException {
        world = MethodHandles.publicLookup().findStatic(new ModelLoader().loadClass(World.class.getName()), "run",
                MethodType.methodType(void.class, long.class, Consumer.class, long[].class));
    }

    @Test
    @Timeout(value = 1, unit = TimeUnit.DAYS)
    void nothingIsLostAndNoGarbageStays() throws Throwable {
        long first = Seeds.next("SimulationTest");
        int seeds = Integer.getInteger("seeds", Long.getLong("seed") == null ? SHORT_RUN : 1);
        long[] counts = new long[Event.values().length];
        for (int done = 0; done < seeds; done++) {
            try {
                world.invoke(first + done, null, counts);
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError(
                        "World " + (done + 1) + " fails, with -Dseed=" + (first + done) + ". " + replay(first + done),
                        e);
            }
            if ((done + 1) % WORLDS_PER_REPORT == 0) {
                System.out.println("SimulationTest: " + (done + 1) + " worlds have passed");
            }
        }

        Map<String, Long> counted = new LinkedHashMap<>();
        for (Event event : Event.values()) {
            counted.put(event.name().toLowerCase(Locale.ROOT).replace('_', ' '), counts[counted.size()]);
        }
        System.out.println("SimulationTest: " + seeds + " seeds, " + counted);
        if (seeds < WORLDS_PER_REPORT) {
            counted.remove("swaps overtaken"); // so rare that a short run may have none
        }
        if (seeds >= SHORT_RUN) {
            assertThat(counted).doesNotContainValue(0L);
        }
    }

    @Test
    void aSeedGivesTheSameTraceTwice() throws Throwable {
        for (long seed = 1; seed <= 5; seed++) {
            List<String> first = new ArrayList<>();
            List<String> second = new ArrayList<>();
            trace(seed, first);
            trace(seed, second);
            assertThat(second).hasSizeGreaterThan(20).isEqualTo(first);
        }
    }

    private static void trace(long seed, List<String> lines) throws Throwable {
        world.invoke(seed, (Consumer<String>) lines::add, new long[Event.values().length]);
    }

    private static String replay(long seed) throws Throwable {
        List<String> lines = new ArrayList<>();
        try {
            trace(seed, lines);
            return "It does not fail again, so something escapes the simulation";
        } catch (AssertionError | RuntimeException _) {
            Files.createDirectories(TRACE.getParent());
            return "Its trace is in " + Files.write(TRACE, lines).toAbsolutePath();
        }
    }
}
