package io.skerry.system.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.system.cluster.Member;
import io.skerry.system.process.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a node's process holds after a full collection.
 *
 * @param directBytes all that was allocated off the heap for buffers, by the JDK or by Netty
 * @param instances of each class that has any
 */
record Footprint(long heapBytes, long directBytes, long residentBytes, long threads, long descriptors,
        Map<String, Long> instances) {
    /** What a node must be started with. */
    static final String MEASURED = "-XX:NativeMemoryTracking=summary";
    /** Has Netty track every buffer, without the costly records of its use. */
    static final String LEAKS_TRACKED = "-Dio.netty.leakDetection.level=paranoid "
            + "-Dio.netty.leakDetection.targetRecords=0";

    /** The keys of caches that have bounds and tests of their own, and need not fill in a run. */
    static final String CACHED = "io\\.skerry\\..*\\.(DuplicateCache\\$Key|FrameCache\\$(Name|Frame)|RowCache\\$Row)";

    private static final Pattern CLASS_ROW = Pattern.compile("(?m)^ *\\d+: +(\\d+) +\\d+ +(\\S+)");

    static Footprint of(Member node, Sandbox user) throws IOException, InterruptedException {
        String pid = Long.toString(node.runs().getLast().process().pid());
        Path commands = Files.writeString(user.path("jcmd"), "GC.class_histogram\nVM.native_memory summary scale=1\n");
        String report = user.run(Path.of(System.getProperty("java.home"), "bin", "jcmd").toString(),
                "-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", pid, "-f", commands.toString()).ok();
        String status = Files.readString(Path.of("/proc", pid, "status"));
        Map<String, Long> instances = CLASS_ROW.matcher(report).results()
                .collect(Collectors.toMap(row -> row.group(2), row -> Long.parseLong(row.group(1)), Long::sum));
        return new Footprint(number(report, "Total +\\d+ +(\\d+)"), number(report, "Other \\(reserved=(\\d+)"),
                number(status, "VmRSS:\\s+(\\d+)") << 10,
                number(status, "Threads:\\s+(\\d+)") + instances.getOrDefault("java.lang.VirtualThread", 0L),
                descriptorsOf(node), instances);
    }

    static long descriptorsOf(Member node) throws IOException {
        try (Stream<Path> open = Files.list(Path.of("/proc/" + node.runs().getLast().process().pid() + "/fd"))) {
            return open.count();
        }
    }

    /** Netty reports a buffer that was collected unreleased once it next tracks one. */
    static void assertLogIsClean(Member node) throws IOException {
        assertThat(node.runs().getLast().err().lines()).as("the log of %s", node)
                .filteredOn(Pattern.compile("LEAK|OutOf\\w*Memory|Too many open files").asPredicate()).isEmpty();
    }

    /** Without the cache of files, which may take a whole run to fill. Each of its entries has one frame. */
    long uncachedHeapBytes() {
        return heapBytes - (instancesOf(".*FrameCache\\$Name") << 16);
    }

    /** The entries of all maps, sets and linked queues, less those of the caches whose size swings or grows for long. */
    long entries() {
        return instancesOf("java\\.util\\..*\\$(Node|Entry)") - instancesOf(CACHED)
                - instancesOf("org\\.apache\\.ratis\\..*\\$(LogRecord|LogEntryProto)")
                - instancesOf("jdk.internal.util.WeakReferenceKey"); // of the lambdas that have been linked
    }

    private long instancesOf(String classes) {
        Predicate<String> matches = Pattern.compile(classes).asMatchPredicate();
        return instances.keySet().stream().filter(matches).mapToLong(instances::get).sum();
    }

    /** By how many instances each class has grown, the most first. */
    Map<String, Long> growthSince(Footprint earlier) {
        Map<String, Long> growth = new LinkedHashMap<>();
        instances.entrySet().stream()
                .map(now -> Map.entry(now.getKey(), now.getValue() - earlier.instances.getOrDefault(now.getKey(), 0L)))
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .forEach(each -> growth.put(each.getKey(), each.getValue()));
        return growth;
    }

    @Override
    public String toString() {
        return "heap %.1f MiB (%.1f uncached), direct %.1f MiB, resident %d MiB, %d threads, %d descriptors, %d entries"
                .formatted(heapBytes / 1048576.0, uncachedHeapBytes() / 1048576.0, directBytes / 1048576.0,
                        residentBytes >> 20, threads, descriptors,
                        entries());
    }

    private static long number(String text, String pattern) {
        Matcher matcher = Pattern.compile(pattern).matcher(text);
        assertThat(matcher.find()).as("%s in %s", pattern, text).isTrue();
        return Long.parseLong(matcher.group(1));
    }
}
