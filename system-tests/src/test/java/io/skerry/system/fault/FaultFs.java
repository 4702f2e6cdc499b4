package io.skerry.system.fault;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.skerry.system.process.Sandbox;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A mount of tools/faultfs: a disk in memory that loses power, fails and fills up on command.
 *
 * <p>A pattern is a regular expression of Go's, and is looked for in a path that starts with a slash at the mount. The
 * path of a rename or a link is the new one.
 */
public final class FaultFs implements AutoCloseable {
    public enum Op {
        OPEN,
        READ,
        WRITE,
        TRUNCATE,
        FALLOCATE,
        FSYNC,
        CREATE,
        MKDIR,
        LINK,
        RENAME,
        UNLINK,
        RMDIR,
        FSYNCDIR;

        /** All but opening and reading. */
        public static Op[] changes() {
            return Stream.of(values()).filter(op -> op != OPEN && op != READ).toArray(Op[]::new);
        }
    }

    public static final long ALWAYS = Long.MAX_VALUE;

    private static final Path PROGRAM = Path.of("target/faultfs").toAbsolutePath();
    private static boolean built;

    private final Path root;
    private final Process process;
    private final Writer commands;
    private final BufferedReader answers;

    private FaultFs(Path root, Process process) {
        this.root = root;
        this.process = process;
        this.commands = process.outputWriter(UTF_8);
        this.answers = process.inputReader(UTF_8);
    }

    /** Mounts an empty disk of 64 GiB, or skips the test where there is no FUSE. The mount ends with this JVM. */
    public static FaultFs mount(Path root) throws IOException, InterruptedException {
        assumeTrue(Files.isWritable(Path.of("/dev/fuse")), "Skipped, since FUSE cannot be used here");
        build();
        FaultFs disk = new FaultFs(root, new ProcessBuilder(PROGRAM.toString(),
                Files.createDirectories(root).toString()).redirectError(ProcessBuilder.Redirect.INHERIT).start());
        assertThat(disk.answers.readLine()).as("faultfs's greeting").isEqualTo("ok");
        return disk;
    }

    /** With the real environment, in which Go finds its modules. */
    private static synchronized void build() throws IOException, InterruptedException {
        if (!built) {
            Process go = new ProcessBuilder("go", "build", "-C", Sandbox.CHECKOUT.resolve("tools/faultfs").toString(),
                    "-buildvcs=false", "-o", PROGRAM.toString()).redirectErrorStream(true).start();
            String output = new String(go.getInputStream().readAllBytes(), UTF_8);
            assertThat(go.waitFor()).as(output).isZero();
            built = true;
        }
    }

    public Path root() {
        return root;
    }

    /** From now on every operation fails, those that were held too, and nothing more becomes durable. */
    public void cut() {
        send("cut");
    }

    /** Cuts at the nth such operation from now, or as many changes of any kind after it as {@code later} says. */
    public void arm(int nth, int later, String pattern, Op... ops) {
        send("arm " + nth + " " + later + " " + selector(pattern, ops));
    }

    /** Lets operations wait after the next armed cut until {@link #cut}, so their threads show what it interrupted. */
    public void hold() {
        send("hold");
    }

    /** The operation at which the power went, as in "fsync /a/b", if it goes in time. Other commands wait for this. */
    public Optional<String> awaitCut(Duration limit) {
        return send("await " + limit.toMillis()).stream().findFirst();
    }

    /**
     * Decides by the seed what is left of all that was pending at the cut, and says so for each path. Files that were
     * open stay dead.
     */
    public List<String> powerOn(long seed) {
        return send("on " + seed);
    }

    /** Ends a cut as if only the process had been killed: all that was pending is still seen, and still pending. */
    public void resume() {
        send("resume");
    }

    /** Makes everything durable. */
    public void sync() {
        send("sync");
    }

    /**
     * Fails so many of these operations with EIO. As on Linux, a failed fsync drops the file's dirty pages: reads show
     * them until the next cut, and no later fsync writes them.
     */
    public void fail(long times, String pattern, Op... ops) {
        send("fail " + times + " " + selector(pattern, ops));
    }

    /** Like {@link #fail}, with ENOSPC. */
    public void refuse(long times, String pattern, Op... ops) {
        send("refuse " + times + " " + selector(pattern, ops));
    }

    public void delay(Duration each, String pattern, Op... ops) {
        send("delay " + each.toMillis() + " " + selector(pattern, ops));
    }

    /** Ends failures, refusals and delays, those under way too, and disarms. The capacity stays. */
    public void heal() {
        send("heal");
    }

    /** It may be less than is in use. Files count by their size, holes and preallocated room included. */
    public void capacity(long bytes) {
        send("capacity " + bytes);
    }

    public long usedBytes() {
        return number("used");
    }

    /** How many such operations there have been since the mount. */
    public long count(String pattern, Op... ops) {
        return number("count " + selector(pattern, ops));
    }

    /** How many operations have been failed, refused or delayed on command. */
    public long injected() {
        return number("injected");
    }

    /** The last few hundred changes, the oldest first. */
    public List<String> recent() {
        return send("recent");
    }

    /** Unmounts, even while files are open. */
    @Override
    public void close() throws IOException {
        commands.close();
        assertThat(process.onExit().join().exitValue()).as("faultfs's exit status").isZero();
        answers.close();
    }

    private static String selector(String pattern, Op... ops) {
        return Stream.of(ops).map(op -> op.name().toLowerCase(Locale.ROOT)).collect(joining(",")) + " " + pattern;
    }

    private long number(String command) {
        return Long.parseLong(send(command).getFirst());
    }

    private synchronized List<String> send(String command) {
        try {
            commands.write(command + "\n");
            commands.flush();
            String answer = answers.readLine();
            assertThat(answer).as("faultfs's answer to: %s", command).startsWith("ok");
            return Stream.of(answer.split("\t", -1)).skip(1).toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
