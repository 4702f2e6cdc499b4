package io.skerry.benchmarks.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.skerry.api.Credentials;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A long-running command of Skerry, on its defaults but for {@code SKERRY_JAVA_OPTS}. Closing it is {@code kill -9}. */
public final class SkerryProcess implements Closeable {
    public static final Credentials KEY = new Credentials("MATRIX00000000000000", "1".repeat(40));

    private final Process process;
    private final Path log;

    SkerryProcess(Path launcher, Path log, List<String> arguments) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(
                Stream.concat(Stream.of(launcher.toAbsolutePath().toString()), arguments.stream()).toList());
        Map<String, String> variables = builder.environment();
        variables.keySet().removeIf(name -> name.startsWith("SKERRY_") && !name.equals("SKERRY_JAVA_OPTS"));
        variables.putAll(Map.of("SKERRY_ACCESS_KEY", KEY.accessKey(), "SKERRY_SECRET_KEY", KEY.secretKey(),
                "SKERRY_CLUSTER_SECRET", "2".repeat(40), "XDG_CONFIG_HOME", log.resolveSibling("config").toString(),
                "JAVA_HOME", System.getProperty("java.home")));
        this.log = log;
        this.process = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    }

    public ProcessHandle handle() {
        return process.toHandle();
    }

    /** Waits until it has printed a match, and returns the match's first group. */
    String await(String pattern) throws IOException {
        Matcher matcher = Pattern.compile(pattern).matcher("");
        await("Skerry to print " + pattern, () -> matcher.reset(printed()).find());
        return matcher.group(1);
    }

    void await(String what, Programs.Condition condition) throws IOException {
        Programs.await(what, () -> {
            if (!process.isAlive()) {
                throw new IOException("Skerry ended with status " + process.exitValue() + ": " + printed().strip());
            }
            return condition.holds();
        });
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }

    private String printed() throws IOException {
        return new String(Files.readAllBytes(log), UTF_8);
    }
}
