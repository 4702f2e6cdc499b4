package io.skerry.cli;

import io.skerry.api.Credentials;
import io.skerry.server.node.Node;
import java.io.IOException;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "server", description = "Run a node until SIGTERM or Ctrl-C.", sortOptions = false, footer = {"",
        "On a first start, SKERRY_ACCESS_KEY and SKERRY_SECRET_KEY set the root key, and",
        "SKERRY_CLUSTER_SECRET the cluster secret. Whichever is missing is generated."})
final class ServerCommand extends Subcommand {
    @Mixin
    ServerOptions options = new ServerOptions();

    @Override
    public void run() {
        Semaphore stop = new Semaphore(0);
        Signals.onStop(stop::release);
        try (Server server = new Server(options, environment()); Profiles.Published profile = publish(server)) {
            warnOfUnusedKey(server.node());
            server.open();
            print(Banner.of(server, options.data, profile));
            stop.acquireUninterruptibly();
        } catch (IOException e) {
            throw new Failure(Exit.FAILED, "Cannot release the node's profile: " + Failure.reasonOf(e));
        }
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
        Profile profile = new Profile(server.rpcEndpoint(), node.rootKeyGenerated() ? node.rootCredentials() : null);
        try {
            return profiles.publish(node.root().admin().status().clusterId(), options.data, profile);
        } catch (IOException e) {
            warn("Cannot write to " + profiles.home() + " (" + Failure.reasonOf(e) + "), so other commands will not "
                    + "find this node or its keys: start it with XDG_CONFIG_HOME set to a writable folder");
            return null;
        }
    }
}
