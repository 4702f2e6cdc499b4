package io.skerry.cli;

import io.skerry.api.Credentials;
import java.util.Map;
import picocli.CommandLine;

/**
 * Runs a node and some commands once in a scratch folder. The launcher has the JVM archive the classes that this
 * loads, so that every later start maps them instead of parsing and verifying them.
 */
final class Rehearsal {
    private Rehearsal() {}

    public static void main(String[] arguments) {
        ServerOptions options = CommandLine.populateCommand(new ServerOptions(),
                "--data", arguments[0], "--s3-port=0", "--admin-port=0", "--rpc-port=0");
        try (Server server = new Server(options, new Environment(Map.of()))) {
            server.open();
            Credentials root = server.node().rootCredentials();
            Environment environment = new Environment(Map.of("SKERRY_ENDPOINT", server.rpcEndpoint().toString(),
                    Environment.ACCESS_KEY, root.accessKey(), Environment.SECRET_KEY, root.secretKey()));
            Skerry.commandLine(environment).execute("status", "--json");
            Skerry.commandLine(environment).execute("bucket", "create", "rehearsal");
            Skerry.commandLine(environment).execute("bucket", "list");
        }
        System.exit(0);
    }
}
