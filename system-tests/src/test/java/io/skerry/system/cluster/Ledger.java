package io.skerry.system.cluster;

import com.google.gson.JsonObject;
import io.skerry.system.process.Child;
import io.skerry.system.process.S3load;
import io.skerry.system.process.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The objects that a bucket has acknowledged, written by {@code s3load} through every node that runs. */
final class Ledger {
    private final Sandbox user;
    private final Cluster cluster;
    private final String bucket;
    private final S3load s3load;
    private final Path file;

    Ledger(Sandbox user, Cluster cluster, String bucket) throws IOException, InterruptedException {
        this.user = user;
        this.cluster = cluster;
        this.bucket = bucket;
        s3load = new S3load(user, bucket);
        file = Files.createFile(user.path("ledger-" + bucket));
    }

    /** Something to do while writes go on. */
    interface Step {
        void run() throws Exception;
    }

    /** Writes at least so many objects. */
    void fill(int count, String size, int connections) throws Exception {
        long seconds = Cluster.PATIENCE.toSeconds() + count / 100;
        JsonObject report = s3load.startWriting(urlsOf(cluster.running()), file, "-size=" + size, "-c=" + connections,
                "-count=" + count, "-duration=" + seconds + "s").await().json().getAsJsonObject();
        Journal.note("filled %s with objects of %s: %s", bucket, size, report);
    }

    /** Writes before, during and after a step, and prints the stalls. The flags are {@code s3load}'s. */
    void during(String what, List<String> flags, Step step) throws Exception {
        during(what, cluster.running(), flags, step);
    }

    void during(String what, List<Member> through, List<String> flags, Step step) throws Exception {
        Child writer = s3load.startWriting(urlsOf(through), file,
                Stream.concat(Stream.of("-duration=1h"), flags.stream()).toArray(String[]::new));
        awaitWrites();
        Journal.note("under load: %s", what);
        step.run();
        awaitWrites();
        JsonObject report = writer.terminate().json().getAsJsonObject();
        Journal.note("STALL while %s: longest gap %s ms, slowest request %s ms; %s acknowledged, %s failed\n%s", what,
                report.get("longest_gap_ms"), report.get("slowest_ms"), report.get("acked"), report.get("errors"),
                writer.err());
    }

    /** Waits for more acknowledgements than can have been under way. */
    void awaitWrites() throws Exception {
        long enough = entries().size() + 100L;
        cluster.await("writes are acknowledged", () -> entries().size() >= enough);
    }

    /** Reads back every byte that has been acknowledged so far. */
    void audit() throws Exception {
        JsonObject report = s3load.audit(urlsOf(cluster.running()), Files.write(user.path("audit"), entries()));
        Journal.note("audited %s through %s: %s", bucket, cluster.running(), report);
    }

    /** The sum of the objects' sizes. */
    long bytes() throws IOException {
        return entries().stream().mapToLong(line -> Long.parseLong(line.substring(line.indexOf(' ') + 1))).sum();
    }

    /** Whole lines only, since a writer may be in the middle of the last. */
    private List<String> entries() throws IOException {
        String text = Files.readString(file);
        return text.substring(0, text.lastIndexOf('\n') + 1).lines().toList();
    }

    private static List<String> urlsOf(List<Member> nodes) {
        return nodes.stream().map(Member::s3Url).toList();
    }
}
