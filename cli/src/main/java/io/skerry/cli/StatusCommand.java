package io.skerry.cli;

import io.skerry.api.ClusterStatus;
import io.skerry.client.SkerryClient;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "status", description = "Show the cluster's health and its nodes.")
final class StatusCommand extends RemoteCommand {
    @Option(names = "--json", description = "Print JSON.")
    boolean json;

    @Override
    void run(SkerryClient client) {
        ClusterStatus status = client.admin().status();
        if (json) {
            print(Json.status(status));
            return;
        }
        print("Cluster " + status.clusterId() + (status.healthy() ? " is healthy." : " is not healthy:"));
        status.problems().forEach(problem -> print("  " + Text.oneLine(problem)));
        print(Text.table(List.of("NODE", "ADDRESS", "ZONE", "STATE", "USED", "FREE"),
                status.nodes().stream().map(node -> List.of(node.id(), node.address(), node.zone(),
                        node.up() ? "up" : "down", Text.size(node.usedBytes()), Text.size(node.freeBytes())))));
    }
}
