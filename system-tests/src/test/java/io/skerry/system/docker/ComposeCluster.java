package io.skerry.system.docker;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.dockerjava.api.DockerClient;
import com.github.dockerjava.api.command.InspectContainerResponse;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import io.skerry.api.Credentials;
import io.skerry.system.process.Sdk;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.ComposeContainer;
import org.testcontainers.containers.Container.ExecResult;
import org.testcontainers.containers.ContainerState;
import org.testcontainers.containers.wait.strategy.Wait;
import software.amazon.awssdk.services.s3.S3Client;

/** The cluster of docker/compose.yaml, with secrets and a port of its own. Closing it deletes its volumes. */
final class ComposeCluster implements AutoCloseable {
    static final List<String> NODES = List.of("node1", "node2", "node3");
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final Credentials root = new Credentials("compose-test", UUID.randomUUID().toString());
    private final DockerClient engine = DockerClientFactory.instance().client();
    private final int port;
    private final ComposeContainer compose;

    ComposeCluster() throws IOException {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        compose = new ComposeContainer(new File("../docker/compose.yaml")).withPull(false)
                .withEnv(Map.of("S3_PORT", Integer.toString(port), "NODE1_JOIN", "",
                        "SKERRY_CLUSTER_SECRET", UUID.randomUUID().toString(),
                        "SKERRY_ACCESS_KEY", root.accessKey(), "SKERRY_SECRET_KEY", root.secretKey()));
        Stream.concat(NODES.stream(), Stream.of("balancer")).forEach(
                service -> compose.waitingFor(service, Wait.forHealthcheck().withStartupTimeout(PATIENCE)));
    }

    /** Builds the image, and returns once every container passes its health check. */
    void start() {
        compose.start();
    }

    /** A client of the balancer, with the default retries. */
    S3Client s3() {
        return Sdk.builder("http://127.0.0.1:" + port, root).build();
    }

    /** Runs a command in a container, and returns its output. */
    String exec(String service, String... command) throws IOException, InterruptedException {
        ExecResult result = container(service).execInContainer(command);
        assertThat(result.getExitCode()).as("exit code of %s", result).isZero();
        return result.getStdout();
    }

    /** Waits until a node's {@code status --json} meets the condition. */
    JsonObject awaitStatus(String node, Predicate<JsonObject> condition) throws IOException, InterruptedException {
        long deadlineNanos = System.nanoTime() + PATIENCE.toNanos();
        while (true) {
            ExecResult result = container(node).execInContainer("skerry", "status", "--json");
            if (result.getExitCode() == 0) {
                JsonObject status = JsonParser.parseString(result.getStdout()).getAsJsonObject();
                if (condition.test(status)) {
                    return status;
                }
            }
            if (System.nanoTime() - deadlineNanos > 0) {
                throw new AssertionError(node + " still says " + result + ", and has logged:\n" + logs(node));
            }
            Thread.sleep(500);
        }
    }

    /** Sends SIGTERM, and returns the exit code. */
    long stop(String node) {
        engine.stopContainerCmd(container(node).getContainerId()).exec();
        InspectContainerResponse stopped = container(node).getCurrentContainerInfo();
        return stopped.getState().getExitCodeLong();
    }

    void startAgain(String node) {
        engine.startContainerCmd(container(node).getContainerId()).exec();
    }

    String logs(String service) {
        return container(service).getLogs();
    }

    @Override
    public void close() {
        compose.stop();
    }

    private ContainerState container(String service) {
        return compose.getContainerByServiceName(service).orElseThrow();
    }
}
