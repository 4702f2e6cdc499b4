package io.skerry.server.cluster;

import io.skerry.api.StoreException;
import io.skerry.server.codec.Id;
import io.skerry.server.control.ControlCommand;
import io.skerry.server.control.ControlMachine;
import io.skerry.server.control.ControlQuery;
import io.skerry.server.control.NodeRecord;
import io.skerry.server.fabric.Message;
import io.skerry.server.fabric.Peers;
import io.skerry.server.fabric.Service;
import io.skerry.server.raft.Group;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** This node's way to the rest of its cluster. */
public final class Cluster {
    private static final Duration NUDGE_PATIENCE = Duration.ofSeconds(1);

    private final Peers peers;
    private final Group control;
    private final Mirror mirror;
    private final Heartbeats heartbeats;

    public Cluster(Peers peers, Group control, Mirror mirror, Heartbeats heartbeats) {
        this.peers = peers;
        this.control = control;
        this.mirror = mirror;
        this.heartbeats = heartbeats;
        peers.serveInline(Services.REFRESH, (_, _) -> mirror.refresh().handle((_, _) -> Message.EMPTY));
    }

    public Id self() {
        return peers.self();
    }

    public Peers peers() {
        return peers;
    }

    public Mirror mirror() {
        return mirror;
    }

    public Heartbeats heartbeats() {
        return heartbeats;
    }

    /** As last known, which is good enough for finding pieces and nodes. */
    public Topology topology() {
        return mirror.lastKnown().topology();
    }

    public boolean leadsControl() {
        return control.leads();
    }

    public boolean isDeleted(long bucket) {
        return control.read(new ControlQuery.IsDeleted(bucket));
    }

    /** Changes the control state, and returns once every node that answers has the change in its copy. */
    public byte[] submit(ControlCommand command) {
        // Nothing is sent under this node's name before its copy has vouched for that name.
        mirror.recent();
        byte[] result = control.submit(ControlMachine.SCOPE, command.encode());
        Map<Id, CompletableFuture<Message>> nudges = callOthers(Services.REFRESH, Message.EMPTY, NUDGE_PATIENCE);
        try {
            mirror.latest();
        } catch (StoreException _) {
            // The change stands. It may have been this node's own removal, after which it takes no copy.
        }
        repliesOf(nudges);
        return result;
    }

    /** Asks all other nodes that are up, and returns the replies of those that gave one. */
    public Map<Id, Message> askOthers(Service service, Message request, Duration patience) {
        return repliesOf(callOthers(service, request, patience));
    }

    private Map<Id, CompletableFuture<Message>> callOthers(Service service, Message request, Duration patience) {
        Map<Id, CompletableFuture<Message>> calls = new HashMap<>();
        for (NodeRecord node : topology().nodes()) {
            if (!node.id().equals(self()) && heartbeats.isUp(node.id())) {
                calls.put(node.id(), peers.call(node.id(), service, request, patience));
            }
        }
        return calls;
    }

    private static Map<Id, Message> repliesOf(Map<Id, CompletableFuture<Message>> calls) {
        Map<Id, Message> replies = new HashMap<>();
        calls.forEach((node, call) -> {
            try {
                replies.put(node, Peers.await(call));
            } catch (StoreException _) {
                // It is left out.
            }
        });
        return replies;
    }
}
