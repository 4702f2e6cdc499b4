package io.skerry.system.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.ClusterStatus;
import io.skerry.api.Credentials;
import io.skerry.api.StoreException;
import io.skerry.system.process.Child;
import io.skerry.system.process.Result;
import io.skerry.system.process.Sandbox;
import io.skerry.system.process.SandboxedTest;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Server processes that share a secret and a root key. Every wait is bounded, and fails at once if a node has exited
 * unasked. {@code -Dpatience} sets the bound in seconds, and {@code -Dnode.options} gives the nodes more JVM flags.
 */
public final class Cluster {
    public static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("patience", 120));
    static final String SECRET = "the secret that the nodes of a test share";

    private static final int TAIL_LINES = 30;
    static final String NODE_OPTIONS = String.join(" ", "-Dorg.slf4j.simpleLogger.log.io.skerry=info",

            System.getProperty("node.options", ""));

    private final Sandbox user;
    private final Path logs;
    private final List<Member> members = new ArrayList<>();
    private String lastStatus = "none was asked for";

    Cluster(Sandbox user, Path logs) {
        this.user = user.withKey(SandboxedTest.ROOT);
        this.logs = logs;
    }

    /** A node that has not been started yet. */
    Member newNode() throws IOException {
        return newNode(SECRET);
    }

    Member newNode(String secret) throws IOException {
        return newNode(secret, SandboxedTest.ROOT);
    }

    Member newNode(String secret, Credentials rootKey) throws IOException {
        members.add(new Member("n" + (members.size() + 1),
                user.withKey(rootKey).with("SKERRY_CLUSTER_SECRET", secret).with("SKERRY_JAVA_OPTS", NODE_OPTIONS),
                logs));
        return members.getLast();
    }

    public List<Member> newNodes(int count, String... flags) throws IOException {
        List<Member> nodes = new ArrayList<>();
        while (nodes.size() < count) {
            nodes.add(newNode().with(flags));
        }
        return nodes;
    }

    public List<Member> running() {
        return members.stream().filter(Member::running).toList();
    }

    /** Founds the cluster on the first node, and has the others join all at once. */
    public ClusterStatus form(List<Member> nodes) throws Exception {
        start(nodes.subList(0, 1));
        start(nodes.subList(1, nodes.size()));
        return awaitHealthy();
    }

    public void start(Member node) throws Exception {
        start(List.of(node));
    }

    /** Starts nodes and waits until they are ready. New ones join through a node that runs; others need no help. */
    void start(List<Member> nodes) throws Exception {
        List<Member> seeds = running();
        for (Member node : nodes) {
            if (node.runs().isEmpty() && !seeds.isEmpty()) {
                node.launch("--join", seeds.getLast().endpoint().toString());
            } else {
                node.launch();
            }
        }
        for (Member node : nodes) {
            await(node + " is ready", node::ready);
        }
    }

    /** Runs a command against the nodes that run. */
    public Result skerry(String... arguments) throws IOException, InterruptedException {
        String endpoints = running().stream().map(node -> node.endpoint().toString()).collect(Collectors.joining(","));
        Child command = user.with("SKERRY_ENDPOINT", endpoints).start(Sandbox.LAUNCHER, arguments);
        assertThat(command.process().waitFor(PATIENCE)).as("skerry %s ends", String.join(" ", arguments)).isTrue();
        return command.await();
    }

    /** The sum of a metric over the nodes that run. */
    public double metric(String name) throws IOException, InterruptedException {
        double sum = 0;
        for (Member node : running()) {
            sum += node.metric(name);
        }
        return sum;
    }

    public ClusterStatus awaitHealthy() throws Exception {
        return awaitHealthy(PATIENCE);
    }

    ClusterStatus awaitHealthy(Duration patience) throws Exception {
        return awaitStatus("the cluster is healthy", patience, status -> status.healthy() && running().stream()
                .allMatch(node -> status.nodes().stream().anyMatch(listed -> node.is(listed) && listed.up())));
    }

    public ClusterStatus awaitStatus(String what, Predicate<ClusterStatus> holds) throws Exception {
        return awaitStatus(what, PATIENCE, holds);
    }

    /** Waits until it holds in the status that each running node gives, and returns one of them. */
    private ClusterStatus awaitStatus(String what, Duration patience, Predicate<ClusterStatus> holds) throws Exception {
        AtomicReference<ClusterStatus> seen = new AtomicReference<>();
        await(what, patience, Duration.ofMillis(300), () -> running().stream().allMatch(node -> {
            seen.set(ask(node).orElse(null));
            return seen.get() != null && holds.test(seen.get());
        }));
        return seen.get();
    }

    public void await(String what, Callable<Boolean> holds) throws Exception {
        await(what, PATIENCE, Duration.ofMillis(100), holds);
    }

    private void await(String what, Duration patience, Duration pause, Callable<Boolean> holds) throws Exception {
        Instant start = Instant.now();
        while (!holds.call()) {
            assertThat(members).as("nodes that exited while waiting until %s", what).noneMatch(Member::crashed);
            if (Instant.now().isAfter(start.plus(patience))) {
                throw new AssertionError("Waited " + patience.toSeconds() + " s in vain until " + what);
            }
            Thread.sleep(pause);
        }
        Journal.note("%s, after %d ms", what, Duration.between(start, Instant.now()).toMillis());
    }

    /** What helps to explain a failure: the last status that a wait saw, each node's now, and the ends of the logs. */
    String report() throws IOException {
        StringBuilder report = new StringBuilder("--- the last status seen: " + lastStatus + "\n");
        for (Member node : members) {
            if (node.running()) {
                report.append("--- %s at %s says now: %s\n".formatted(node, node.endpoint(),
                        ask(node).map(status -> status.problems().toString()).orElse(lastStatus)));
            }
            if (!node.runs().isEmpty()) {
                List<String> lines = node.runs().getLast().err().lines().toList();
                report.append("--- ").append(node.runs().getLast().errFile()).append('\n');
                lines.subList(Math.max(0, lines.size() - TAIL_LINES), lines.size())
                        .forEach(line -> report.append(line).append('\n'));
            }
        }
        return report.toString();
    }

    private Optional<ClusterStatus> ask(Member node) {
        try {
            ClusterStatus status = node.status();
            lastStatus = Stream.of(status.problems(), status.nodes(), status.groups(), status.buckets(),
                    List.of(status.scrub())).flatMap(List::stream).map(Object::toString)
                    .collect(Collectors.joining("\n  ", "from " + node + "\n  ", ""));
            return Optional.of(status);
        } catch (StoreException e) {
            lastStatus = node + " refused with " + e.refusal() + ": " + e.getMessage();
            return Optional.empty();
        }
    }
}
