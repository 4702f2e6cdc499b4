package io.skerry.system.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.Admin;
import io.skerry.api.ClusterStatus;
import io.skerry.api.DeviceClass;
import io.skerry.api.NodeStatus;
import io.skerry.client.ClientOptions;
import io.skerry.client.Endpoint;
import io.skerry.client.SkerryClient;
import io.skerry.system.process.Child;
import io.skerry.system.process.Result;
import io.skerry.system.process.Sandbox;
import io.skerry.system.process.SandboxedTest;
import io.skerry.system.process.Sdk;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import software.amazon.awssdk.services.s3.S3Client;

/** One node across its restarts: its folders, its ports and, while it runs, its process. */
public final class Member {
    private static final HttpClient HTTP = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private final String name;
    private final Path logs;
    private final List<String> flags = new ArrayList<>();
    private final List<Path> devices = new ArrayList<>();
    private final List<Child> runs = new ArrayList<>();
    private Sandbox user;
    private List<String> launcher = List.of(Sandbox.LAUNCHER);
    private String host = "127.0.0.1";
    private int s3Port;
    private int adminPort;
    private int rpcPort;
    private int raftPort;
    private int nfsPort;
    private boolean running;

    Member(String name, Sandbox user, Path logs) throws IOException {
        this.name = name;
        this.user = user;
        this.logs = logs;
        takeNewPorts();
    }

    /** Adds flags to every later start. */
    public Member with(String... more) {
        flags.addAll(List.of(more));
        return this;
    }

    Member withVariable(String variable, Object value) {
        user = user.with(variable, value);
        return this;
    }

    /** Adds flags to the JVM of every later start. */
    public Member withJavaOptions(String... options) {
        withVariable("SKERRY_JAVA_OPTS", Cluster.NODE_OPTIONS + " " + String.join(" ", options));
        return this;
    }

    Member withDevice(DeviceClass deviceClass) throws IOException {
        devices.add(Files.createDirectories(user.path(name + "-device-" + devices.size())));
        return with("--device", deviceClass + "=" + devices.getLast());
    }

    Member on(Network.Host place) {
        launcher = List.of("ip", "netns", "exec", place.namespace(), Sandbox.LAUNCHER);
        host = place.address();
        return this;
    }

    void takeNewPorts() throws IOException {
        s3Port = Ports.free();
        adminPort = Ports.free();
        rpcPort = Ports.free();
        raftPort = Ports.free();
        nfsPort = Ports.free();
    }

    /** Starts the process, and does not wait for it. */
    void launch(String... once) throws IOException {
        List<String> command = new ArrayList<>(launcher);
        command.addAll(List.of("server", "--data=" + data(), "--bind=" + host, "--s3-port=" + s3Port,
                "--admin-port=" + adminPort, "--rpc-port=" + rpcPort, "--raft-port=" + raftPort,
                "--nfs-port=" + nfsPort));
        command.addAll(flags);
        command.addAll(List.of(once));
        String run = name + "-run-" + (runs.size() + 1);
        runs.add(user.start(command, logs.resolve(run + ".out"), logs.resolve(run + ".log")));
        running = true;
    }

    /** SIGKILL. */
    public void kill() {
        running = false;
        runs.getLast().kill();
    }

    /** SIGSTOP or SIGCONT. A paused node keeps its connections open, as one does whose machine has hung. */
    public void setPaused(boolean paused) throws IOException, InterruptedException {
        user.run("bash", "-c", "kill -" + (paused ? "STOP " : "CONT ") + runs.getLast().process().pid()).ok();
    }

    /** SIGTERM. */
    Result terminate() throws IOException, InterruptedException {
        runs.getLast().process().destroy();
        return awaitExit();
    }

    Result awaitExit() throws IOException, InterruptedException {
        running = false;
        assertThat(runs.getLast().process().waitFor(Cluster.PATIENCE)).as("%s exits", name).isTrue();
        return runs.getLast().await();
    }

    /** Whether the test has started it and has not ended it. */
    boolean running() {
        return running;
    }

    boolean crashed() {
        return running && !runs.getLast().process().isAlive();
    }

    /** Whether its ports are open, with a quorum or without. */
    boolean listening() throws IOException {
        return runs.getLast().out().contains("Native");
    }

    boolean ready() throws InterruptedException {
        try {
            return admin("/health/ready").statusCode() == 200;
        } catch (IOException _) {
            return false;
        }
    }

    /** The sum of a metric over its labels. */
    public double metric(String metric) throws IOException, InterruptedException {
        // Some series appear only once they have something to count, so the scrape cannot tell a misspelt name.
        String documented = "`" + metric.replaceFirst("_(count|sum)$", "") + "`";
        if (!Files.readString(Sandbox.CHECKOUT.resolve("docs/metrics.md")).contains(documented)) {
            throw new IllegalArgumentException("docs/metrics.md has no metric " + metric);
        }
        return admin("/metrics").body().lines()
                .filter(line -> line.startsWith(metric + " ") || line.startsWith(metric + "{"))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1))).sum();
    }

    ClusterStatus status() {
        return administer(Admin::status);
    }

    /** Makes one attempt, through this node. */
    <T> T administer(Function<Admin, T> call) {
        try (SkerryClient client = new SkerryClient(List.of(endpoint()), SandboxedTest.ROOT,
                ClientOptions.DEFAULT.withPatience(Duration.ZERO))) {
            return call.apply(client.admin());
        }
    }

    /** Its own row of a status. */
    public NodeStatus in(ClusterStatus status) {
        return status.nodes().stream().filter(this::is).findAny()
                .orElseThrow(() -> new AssertionError(name + " is not listed at " + endpoint()));
    }

    boolean is(NodeStatus node) {
        return node.address().equals(endpoint().toString());
    }

    /** A client that does not retry, so that every failure shows. */
    public S3Client s3() {
        return Sdk.withoutRetries(s3Url(), SandboxedTest.ROOT);
    }

    String s3Url() {
        return "http://" + s3Address();
    }

    public Endpoint s3Address() {
        return new Endpoint(host, s3Port);
    }

    public InetSocketAddress address(int port) {
        return new InetSocketAddress(host, port);
    }

    public int adminPort() {
        return adminPort;
    }

    public int nfsPort() {
        return nfsPort;
    }

    public Endpoint endpoint() {
        return new Endpoint(host, rpcPort);
    }

    public Path data() {
        return user.path(name);
    }

    /** Those added by {@link #withDevice}, in that order. */
    List<Path> devices() {
        return devices;
    }

    public List<Child> runs() {
        return runs;
    }

    @Override
    public String toString() {
        return name;
    }

    private HttpResponse<String> admin(String path) throws IOException, InterruptedException {
        URI uri = URI.create("http://" + new Endpoint(host, adminPort) + path);
        return HTTP.send(HttpRequest.newBuilder(uri).timeout(Duration.ofSeconds(10)).build(),
                HttpResponse.BodyHandlers.ofString());
    }
}
