package io.skerry.cli;

import io.skerry.api.Credentials;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import picocli.CommandLine;

/**
 * Runs a node, some commands and some S3 traffic in a scratch folder. The launcher has the JVM cache the classes that
 * this loads and the profiles of its hot methods, so that later runs start sooner and reach their full speed sooner.
 */
final class Rehearsal {
    private static final Duration LOAD = Duration.ofSeconds(10);

    private Rehearsal() {}

    public static void main(String[] arguments) throws InterruptedException, ExecutionException {
        ServerOptions options = new ServerOptions();
        Converters.register(new CommandLine(options)).parseArgs(
                "--data", arguments[0], "--s3-port=0", "--admin-port=0", "--rpc-port=0", "--raft-port=0");
        try (Server server = new Server(options, new Environment(Map.of()))) {
            server.open();
            Credentials root = server.node().rootCredentials();
            Environment environment = new Environment(Map.of("SKERRY_ENDPOINT", server.rpcEndpoint().toString(),
                    Environment.ACCESS_KEY, root.accessKey(), Environment.SECRET_KEY, root.secretKey()));
            Skerry.commandLine(environment).execute("status", "--json");
            Skerry.commandLine(environment).execute("bucket", "create", "rehearsal");
            Skerry.commandLine(environment).execute("bucket", "list");
            Skerry.commandLine(environment).execute("status");
            new RehearsalLoad(server.s3Endpoint(), root).run("rehearsal", LOAD);
        }
        System.exit(0);
    }
}
