package io.skerry.cli;

import io.skerry.api.ClusterStatus;
import io.skerry.api.NodeState;
import io.skerry.api.NodeStatus;
import io.skerry.client.SkerryClient;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "node", description = "List, drain and remove nodes. To add one, see 'server --join'.", subcommands = {
        NodeCommand.ListAll.class, NodeCommand.Drain.class, NodeCommand.Remove.class})
final class NodeCommand {
    private static final String NODE = "Its id, the start of its id, or its address.";

    @Command(name = "list", description = "List the nodes.")
    static final class ListAll extends AdminCommand {
        @Option(names = "--json", description = "Print JSON.")
        boolean json;

        @Override
        void run(SkerryClient client) {
            ClusterStatus status = client.admin().status();
            print(json ? Json.list(status.nodes(), Json::node) : new StatusReport(status).nodeTable(Integer.MAX_VALUE));
        }
    }

    @Command(name = "drain", description = "Move a node's data and votes to the others. It serves on meanwhile.")
    static final class Drain extends AdminCommand {
        @Parameters(paramLabel = "NODE", description = NODE)
        String node = "";

        @Option(names = "--wait", description = "Show progress until the node is drained.")
        boolean wait;

        @Option(names = "--cancel", description = "Call the drain off, so that the node takes its share again.")
        boolean cancel;

        @Override
        void run(SkerryClient client) {
            if (cancel) {
                print("Node " + client.admin().resumeNode(node) + " takes its share again");
                return;
            }
            String id = client.admin().drainNode(node);
            if (wait) {
                watch(client).until(status -> remaining(status, id));
                print("Node " + id + " is drained, and can be removed");
            } else {
                print("Draining node " + id + ": 'skerry status' shows how far it has got");
            }
        }

        private static Optional<String> remaining(ClusterStatus status, String id) {
            NodeState state = status.nodes().stream().filter(node -> node.id().equals(id)).map(NodeStatus::state)
                    .findAny().orElse(NodeState.REMOVED);
            long votes = status.groups().stream().filter(group -> group.voters().contains(id)).count();
            return switch (state) {
                case DRAINED -> Optional.empty();
                case DRAINING -> Optional.of(
                        "Draining: " + Text.count(votes, "vote") + " left. " + new StatusReport(status).repair());
                case ACTIVE, DEAD -> throw new Failure(Exit.FAILED, "The drain of node " + id + " was called off");
                case REMOVED -> throw new Failure(Exit.FAILED, "Node " + id + " was removed meanwhile");
            };
        }
    }

    @Command(name = "remove", description = "Take a node that is drained or down out of the cluster for good.")
    static final class Remove extends AdminCommand {
        @Parameters(paramLabel = "NODE", description = NODE)
        String node = "";

        // Not --force, whose variable may have been set for rm.
        @Option(names = "--force-removal", description = "Remove a node that is down even if it may hold the only copy of something.")
        boolean force;

        @Mixin
        Confirmation confirmation = new Confirmation();

        @Override
        void run(SkerryClient client) {
            confirmation.require("This takes node " + node + " out of the cluster for good"
                    + (force ? ", and gives up whatever only it holds" : ""));
            print("Removed node " + client.admin().removeNode(node, force));
        }
    }
}
