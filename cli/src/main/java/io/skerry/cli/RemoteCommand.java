package io.skerry.cli;

import static java.util.Objects.requireNonNull;

import io.skerry.api.Credentials;
import io.skerry.client.ClientOptions;
import io.skerry.client.Endpoint;
import io.skerry.client.SkerryClient;
import io.skerry.client.cache.ClientCache;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A command that calls a node. What the flags and variables leave open is taken from the nodes on this machine. */
abstract class RemoteCommand extends Subcommand {
    @Option(names = "--endpoint", split = ",", paramLabel = "HOST:RPC_PORT", description = "Nodes to try, in order. Default: those that run on this machine.")
    @Nullable
    List<Endpoint> endpoints;

    @Option(names = "--tls", description = "Use TLS, and trust the system's authorities.")
    boolean tls;

    @Option(names = "--tls-trust", paramLabel = "FILE", description = "Use TLS, and trust the certificates in this PEM file.")
    @Nullable
    Path tlsTrust;

    private @Nullable Credentials key;

    abstract void run(SkerryClient client);

    /** Refuses bad usage before any node is looked for. */
    void check() {}

    static void checkParallel(int parallel, int most) {
        if (parallel < 1 || parallel > most) {
            throw new Failure(Exit.USAGE, "--parallel is from 1 to " + most);
        }
    }

    /** Does the whole command if its flags ask for something that needs no node, and says whether it did. */
    boolean runAlone() {
        return false;
    }

    @Override
    public final void run() {
        check();
        if (runAlone()) {
            return;
        }
        try (SkerryClient client = client()) {
            run(client);
        } catch (RuntimeException | OutOfMemoryError e) {
            if (e instanceof OutOfMemoryError || e.getCause() instanceof OutOfMemoryError) {
                throw new Failure(Exit.FAILED, "Out of memory: give it more, as with SKERRY_JAVA_OPTS=-Xmx"
                        + ((Runtime.getRuntime().maxMemory() >> 29) + 2) + "g");
            }
            throw e;
        }
    }

    /** How long a call goes on trying while no node can answer it. */
    Duration patience() {
        return ClientOptions.DEFAULT.patience();
    }

    final Watch watch(SkerryClient client) {
        return new Watch(client.admin()::status, this::report);
    }

    private SkerryClient client() {
        Credentials given = environment().key();
        List<Profile> running = endpoints != null && given != null ? List.of() : new Profiles(environment()).running();
        List<Endpoint> targets = endpoints == null ? ofOneCluster(running) : endpoints;
        key = given == null ? keptKey(running, targets) : given;
        return new SkerryClient(targets, key, options());
    }

    private ClientOptions options() {
        ClientOptions options = ClientOptions.DEFAULT.withPatience(patience());
        try {
            return tlsTrust != null ? options.withTrustFile(tlsTrust) : tls ? options.withTls() : options;
        } catch (IllegalArgumentException e) {
            throw new Failure(Exit.USAGE, e.getMessage() + " (--tls-trust)");
        }
    }

    private static List<Endpoint> ofOneCluster(List<Profile> running) {
        if (running.isEmpty()) {
            throw new Failure(Exit.UNAVAILABLE, "No node runs on this machine as this user: start one with "
                    + "'skerry server', or name one with --endpoint or SKERRY_ENDPOINT");
        }
        List<Endpoint> found = running.stream().map(Profile::endpoint)
                .sorted(Comparator.comparing(Endpoint::toString)).toList();
        if (running.stream().map(Profile::clusterId).distinct().count() > 1) {
            throw new Failure(Exit.USAGE, "Nodes of several clusters run on this machine " + found
                    + ": choose with --endpoint or SKERRY_ENDPOINT");
        }
        return found;
    }

    /** Says so if the disk tier cannot be used, and goes on without it. */
    final ClientCache openCache(CacheFlags flags) {
        ClientCache cache = ClientCache.open(flags.options(environment()), secretKey());
        cache.diskProblem().ifPresent(this::warn);
        return cache;
    }

    /** Of the key that the client was given. */
    final String secretKey() {
        return requireNonNull(key).secretKey();
    }

    private static Credentials keptKey(List<Profile> running, List<Endpoint> targets) {
        return running.stream()
                .filter(profile -> targets.stream().anyMatch(profile::isAt))
                .flatMap(profile -> Stream.ofNullable(profile.rootKey()))
                .findFirst()
                .orElseThrow(() -> new Failure(Exit.DENIED, "This machine keeps no key of a running node at "
                        + targets.getFirst() + ": set " + Environment.ACCESS_KEY + " and " + Environment.SECRET_KEY));
    }
}
