package io.skerry.system.process;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.skerry.api.Credentials;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A user with a home and variables of their own. Closing it kills whatever they left running. */
public final class Sandbox implements AutoCloseable {
    public static final Path CHECKOUT = Path.of("..").toAbsolutePath().normalize();
    /** {@code -Dlauncher=PATH} tests an installed Skerry in place of the checkout. */
    public static final String LAUNCHER = System.getProperty("launcher", CHECKOUT.resolve("bin/skerry").toString());

    private final Path folder;
    private final Map<String, String> variables;
    private final List<Child> children;

    public Sandbox(Path folder) throws IOException {
        this(folder, Map.of(
                "PATH", System.getenv("PATH"),
                "JAVA_HOME", System.getProperty("java.home"),
                "HOME", Files.createDirectories(folder.resolve("a user's home")).toString(),
                "TMPDIR", Files.createDirectories(folder.resolve("tmp")).toString(),
                "AWS_EC2_METADATA_DISABLED", "true"), new ArrayList<>());
    }

    private Sandbox(Path folder, Map<String, String> variables, List<Child> children) {
        this.folder = folder;
        this.variables = variables;
        this.children = children;
    }

    public Path path(String name) {
        return folder.resolve(name);
    }

    public Path home() {
        return Path.of(variables.get("HOME"));
    }

    /** The same user with one more variable. */
    public Sandbox with(String name, Object value) {
        Map<String, String> more = new HashMap<>(variables);
        more.put(name, value.toString());
        return new Sandbox(folder, more, children);
    }

    public Sandbox withKey(Credentials key) {
        return with("SKERRY_ACCESS_KEY", key.accessKey()).with("SKERRY_SECRET_KEY", key.secretKey());
    }

    public Child start(String program, String... arguments) throws IOException {
        return start(Stream.concat(Stream.of(program), Stream.of(arguments)).toList(),
                Files.createTempFile(folder, "out", null), Files.createTempFile(folder, "err", null));
    }

    public Child start(List<String> command, Path out, Path err) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(command).directory(folder.toFile())
                .redirectInput(new File("/dev/null")).redirectOutput(out.toFile()).redirectError(err.toFile());
        builder.environment().clear();
        builder.environment().putAll(variables);
        children.add(new Child(builder.start(), out, err));
        return children.getLast();
    }

    public Result run(String program, String... arguments) throws IOException, InterruptedException {
        return start(program, arguments).await();
    }

    public Result skerry(String... arguments) throws IOException, InterruptedException {
        return run(LAUNCHER, arguments);
    }

    /** Makes a folder with a small file system, for the caller to unmount. Skips the test where that is not allowed. */
    public Path mountDisk(Path place, int mib) throws IOException, InterruptedException {
        Result mount = run("mount", "-t", "tmpfs", "-o", "size=" + mib + "m", "skerry-test",
                Files.createDirectory(place).toString());
        assumeTrue(mount.exit() == 0, () -> "No file system can be mounted here: " + mount.err());
        return place;
    }

    /** Starts a server on free ports, unless its flags or SKERRY_NFS_PORT name others. */
    public Child startServer(String... flags) throws IOException {
        return with("SKERRY_S3_PORT", 0).with("SKERRY_ADMIN_PORT", 0).with("SKERRY_RPC_PORT", 0)
                .with("SKERRY_RAFT_PORT", 0).with("SKERRY_NFS_PORT", variables.getOrDefault("SKERRY_NFS_PORT", "0"))
                .start(LAUNCHER, Stream.concat(Stream.of("server"), Stream.of(flags)).toArray(String[]::new));
    }

    /** Starts a server, and waits until it is ready. */
    public RunningNode server(String... flags) throws IOException, InterruptedException {
        Child child = startServer(flags);
        while (!child.out().contains("Skerry is ready.") || !child.out().endsWith("\n")) {
            if (child.process().waitFor(20, TimeUnit.MILLISECONDS)) {
                throw new AssertionError("The server ended: " + child.await());
            }
        }
        return new RunningNode(child, child.out());
    }

    @Override
    public void close() {
        children.forEach(Child::kill);
    }
}
