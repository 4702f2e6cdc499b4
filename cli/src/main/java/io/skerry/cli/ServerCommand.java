package io.skerry.cli;

import com.sun.management.UnixOperatingSystemMXBean;
import io.skerry.api.Credentials;
import io.skerry.server.node.Node;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "server", description = "Run a node until SIGTERM or Ctrl-C.", sortOptions = false, footer = {"",
        "On a first start, SKERRY_ACCESS_KEY and SKERRY_SECRET_KEY set the root key, and",
        "SKERRY_CLUSTER_SECRET the cluster secret. Whichever is missing is generated.",
        "A node that joins needs only the cluster secret."})
final class ServerCommand extends Subcommand {
    /** A node that restarts in a working cluster finds its quorum well within this. */
    private static final Duration QUORUM_WAIT = Duration.ofSeconds(5);
    private static final Duration READY_POLL = Duration.ofMillis(20);
    private static final int START_GRACE_SECONDS = 5;
    /** All ports together take 8,704 connections. */
    private static final int DESCRIPTORS = 10_000;

    @Mixin
    ServerOptions options = new ServerOptions();

    /** Completed by a signal, or with the reason why the node cannot go on. */
    private final CompletableFuture<Optional<String>> end = new CompletableFuture<>();
    private volatile boolean started;

    @Override
    public void run() {
        options.configureLogs();
        Signals.onStop(this::onSignal);
        LeanHeap.keep();
        try (Server server = new Server(options, environment()); Profiles.Published profile = publish(server)) {
            started = true;
            var _ = server.node().ended().thenAccept(reason -> end.complete(Optional.of(reason)));
            warnOfUnusedKey(server.node());
            warnOfFewDescriptors();
            server.open();
            announce(server, profile);
            end.join().ifPresent(reason -> {
                throw new Failure(Exit.FAILED, reason);
            });
            server.withdraw();
        } catch (IOException e) {
            throw new Failure(Exit.FAILED, "Cannot release the node's profile: " + Failure.reasonOf(e));
        }
    }

    /** A start may wait long for its seed. Cutting it short is as safe as a power cut is. */
    private void onSignal() {
        end.complete(Optional.empty());
        CompletableFuture.delayedExecutor(START_GRACE_SECONDS, TimeUnit.SECONDS).execute(() -> {
            if (!started) {
                warn("Stopped before the node had started");
                Runtime.getRuntime().halt(Exit.FAILED.code());
            }
        });
    }

    private void warnOfFewDescriptors() {
        if (ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean system
                && system.getMaxFileDescriptorCount() < DESCRIPTORS) {
            warn("This process may open only " + system.getMaxFileDescriptorCount() + " files, so a flood of "
                    + "connections could leave none for its data: raise 'ulimit -Hn' to " + DESCRIPTORS + " or more");
        }
    }

    private void announce(Server server, Profiles.@Nullable Published profile) {
        boolean ready = awaitReady(server.node(), QUORUM_WAIT);
        if (end.isDone()) {
            return;
        }
        print((ready ? Banner.READY : Banner.WAITING) + "\n" + Banner.details(server, options, profile));
        while (!ready && !end.isDone()) {
            ready = awaitReady(server.node(), QUORUM_WAIT);
            if (ready) {
                print(Banner.READY);
            }
        }
    }

    private boolean awaitReady(Node node, Duration limit) {
        long deadlineNanos = System.nanoTime() + limit.toNanos();
        while (!node.ready()) {
            if (end.isDone() || System.nanoTime() - deadlineNanos > 0) {
                return false;
            }
            LockSupport.parkNanos(READY_POLL.toNanos());
        }
        return true;
    }

    private void warnOfUnusedKey(Node node) {
        Credentials given = environment().key();
        if (given != null && !given.equals(node.rootCredentials())) {
            warn(Environment.ACCESS_KEY + " and " + Environment.SECRET_KEY + " are not this store's root key, "
                    + "which its first start set and which stays as it is");
        }
    }

    private Profiles.@Nullable Published publish(Server server) {
        Node node = server.node();
        Profiles profiles = new Profiles(environment());
        try {
            return profiles.publish(options.data, new Profile(node.clusterId(), server.rpcEndpoint(),
                    node.rootKeyGenerated() ? node.rootCredentials() : null));
        } catch (IOException e) {
            warn("Cannot write to " + profiles.home() + " (" + Failure.reasonOf(e) + "), so other commands will not "
                    + "find this node or its keys: start it with XDG_CONFIG_HOME set to a writable folder");
            return null;
        }
    }
}
