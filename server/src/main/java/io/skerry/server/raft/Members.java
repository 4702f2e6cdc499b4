package io.skerry.server.raft;

import io.skerry.server.codec.Id;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.apache.ratis.proto.RaftProtos.RaftConfigurationProto;
import org.apache.ratis.proto.RaftProtos.RaftPeerProto;
import org.apache.ratis.protocol.RaftPeer;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.server.RaftConfiguration;

/**
 * A group's voters, as one entry of its log names them.
 *
 * @param former during a change, the voters before it, of whom a majority is needed too; otherwise empty
 */
record Members(long index, List<Id> voters, List<Id> former) {
    static final Members NONE = new Members(-1, List.of(), List.of());

    static Members of(RaftConfiguration configuration) {
        return new Members(configuration.getLogEntryIndex(), nodesOf(configuration.getCurrentPeers()),
                nodesOf(configuration.getPreviousPeers()));
    }

    static Members of(long index, RaftConfigurationProto configuration) {
        return new Members(index, configuration.getPeersList().stream().map(Members::nodeOf).toList(),
                configuration.getOldPeersList().stream().map(Members::nodeOf).toList());
    }

    /** Ratis is given no address: the fabric knows where a node is. */
    static RaftPeer peerOf(Id node) {
        return RaftPeer.newBuilder().setId(node.toString()).build();
    }

    static Id nodeOf(RaftPeerId peer) {
        return Id.of(HexFormat.of().parseHex(peer.toString()));
    }

    List<Id> all() {
        return former.isEmpty() ? voters : Stream.concat(voters.stream(), former.stream()).distinct().toList();
    }

    boolean includes(Id node) {
        return voters.contains(node) || former.contains(node);
    }

    boolean isOnly(Id node) {
        return former.isEmpty() && voters.size() == 1 && voters.contains(node);
    }

    boolean isQuorum(Collection<Id> nodes) {
        return isMajority(nodes, voters) && (former.isEmpty() || isMajority(nodes, former));
    }

    static boolean isMajority(Collection<Id> nodes, List<Id> among) {
        int count = 0;
        for (Id voter : among) {
            count += nodes.contains(voter) ? 1 : 0;
        }
        return count > among.size() / 2;
    }

    private static Id nodeOf(RaftPeerProto peer) {
        return nodeOf(RaftPeerId.valueOf(peer.getId()));
    }

    private static List<Id> nodesOf(Collection<RaftPeer> peers) {
        return peers.stream().map(peer -> nodeOf(peer.getId())).toList();
    }
}
