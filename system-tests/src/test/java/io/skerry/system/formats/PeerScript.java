package io.skerry.system.formats;

import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.Deletion;
import io.skerry.api.file.Directories;
import io.skerry.api.file.NewAttributes;
import io.skerry.api.file.Volume;
import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import io.skerry.server.codec.Id;
import io.skerry.server.control.ControlCommand;
import io.skerry.server.control.ControlQuery;
import io.skerry.server.control.ControlUpdate;
import io.skerry.server.control.ControlView;
import io.skerry.server.control.Tally;
import io.skerry.server.fabric.Contact;
import io.skerry.server.fabric.Service;
import io.skerry.server.kv.SortedRows;
import io.skerry.server.namespace.Blob;
import io.skerry.server.namespace.FileCommand;
import io.skerry.server.namespace.Lookup;
import io.skerry.server.namespace.ObjectCommand;
import io.skerry.server.namespace.Request;
import io.skerry.server.namespace.ShardCommand;
import io.skerry.server.node.Node;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.ratis.proto.RaftProtos.AppendEntriesRequestProto;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.proto.RaftProtos.RaftGroupIdProto;
import org.apache.ratis.proto.RaftProtos.RaftRpcRequestProto;
import org.apache.ratis.proto.RaftProtos.RequestVoteRequestProto;
import org.apache.ratis.proto.RaftProtos.StartLeaderElectionRequestProto;
import org.apache.ratis.proto.RaftProtos.TermIndexProto;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;

/** A request for each call between nodes, written out field by field, for the stored node to answer. */
final class PeerScript {
    private static final int SHARD = 1;
    private final List<List<String>> lines = new ArrayList<>();
    private final Node node;
    private final Peer peer;
    private long sequence;

    private PeerScript(Node node, Peer peer) {
        this.node = node;
        this.peer = peer;
    }

    /** Gives lines of a call's name, its code, the request and the reply. */
    static List<List<String>> run(Node node) throws IOException {
        try (Peer peer = new Peer(node)) {
            PeerScript script = new PeerScript(node, peer);
            script.askAboutGroups();
            script.propose();
            script.handlePieces();
            script.askAboutTheNode();
            return script.lines;
        }
    }

    private void askAboutGroups() {
        RaftRpcRequestProto address = RaftRpcRequestProto.newBuilder()
                .setRequestorId(ByteString.copyFromUtf8(Peer.SELF.toString()))
                .setReplyId(ByteString.copyFromUtf8(node.id()))
                .setRaftGroupId(RaftGroupIdProto.newBuilder().setId(ByteString.copyFrom(new Id(1, SHARD).toBytes())))
                .build();
        TermIndexProto entry = TermIndexProto.newBuilder().setTerm(1).setIndex(1).build();
        call("raft.append", new Encoder().tag(1), AppendEntriesRequestProto.newBuilder().setServerRequest(address)
                .setLeaderTerm(1).setPreviousLog(entry).build().toByteArray());
        call("raft.vote", new Encoder().tag(1), RequestVoteRequestProto.newBuilder().setServerRequest(address)
                .setCandidateTerm(1).setCandidateLastEntry(entry).setPreVote(true).build().toByteArray());
        call("raft.take.lead", new Encoder().tag(1), StartLeaderElectionRequestProto.newBuilder()
                .setServerRequest(address).setLeaderLastEntry(entry).build().toByteArray());
        call("raft.standing", about(SHARD));
        call("raft.read.index", about(SHARD).flag(true).number(1));
        call("raft.removed", about(SHARD).flag(false));
        call("raft.query", about(0).flag(false).raw(new ControlQuery.DestroyedTenants().encode()));
        call("raft.query", about(0).flag(false).raw(new ControlQuery.IsDeleted(4).encode()));
        call("raft.query", about(0).flag(false).raw(new ControlQuery.ChangesSince(changes()).encode()));
        call("raft.query", about(SHARD).flag(false).raw(new Lookup.Find("dir/é//inline").in(id("objects")).encode()));

        byte[] piece = Stock.text("123456789");
        call("raft.checkpoint.begin", about(9).id(Peer.SELF).number(3));
        call("raft.checkpoint.piece", about(9).id(Peer.SELF).text("CURRENT").number(0).flag(true).number(0xe3069283L),
                piece);
        call("raft.checkpoint.end", about(9).id(Peer.SELF).number(10),
                LogEntryProto.newBuilder().setTerm(3).setIndex(4).build().toByteArray());
    }

    /** For the forms of commands' results. */
    private void propose() {
        long file = Stock.find(node.root().files("files"), "exclusive");
        propose("files", new FileCommand.Link(Stock.ALICE, file, Volume.ROOT, "linked"));
        propose("files", new FileCommand.Rename(Stock.ALICE, Volume.ROOT, "linked", Volume.ROOT, "moved", false));
        propose("files", new FileCommand.SetAttributes(Stock.ALICE, file, NewAttributes.NONE.withSize(5L), null, 6));
        propose("files", new FileCommand.RaiseFence(file, 0));
        propose("files", new FileCommand.Remove(Stock.ALICE, Volume.ROOT, "missing", Directories.Removal.ANY));
        propose("versions", new ObjectCommand.DeleteEach(List.of(Deletion.of("key"))));
        propose("tail", new ShardCommand.CreateUpload("key", Stock.METADATA, null));
        propose("tail", new ShardCommand.Recall(new Request(1, 2, 3)));
    }

    private void propose(String bucket, ShardCommand command) {
        call("raft.propose", Peer.proposal(SHARD, ++sequence, id(bucket), command.encode(2_000_000_000L << 30)));
    }

    private void handlePieces() {
        long bucket = id("tail");
        byte[] held = new Encoder().number(1).number(bucket).id(new Id(2, 3)).number(0).id(new Id(4, 5)).number(1)
                .number(25).toBytes();
        long checksum = Long.parseUnsignedLong(
                call("write-piece", new Encoder().raw(held).flag(true), Stock.text("nine bytes and a GCM tag.")), 16);
        call("read-piece", new Encoder().raw(held).number(0).number(1));
        call("check-pieces", new Encoder().number(2).raw(held).fixed(checksum).raw(held).fixed(0));
        Blob blob = new Blob(new Id(2, 3), 6, 9, 1, List.of(new Blob.Placement(1, 0, 1, (int) checksum, false)));
        call("rebuild", new Encoder().number(bucket).id(new Id(4, 5)).with(blob, Blob::write).number(1).number(1)
                .number(1).number(0).number(2));
        call("suspect", new Encoder().number(1).raw(held));
        call("sweep-bucket", new Encoder().number(bucket));
    }

    private void askAboutTheNode() {
        long bucket = id("tail");
        call("heartbeat", new Encoder());
        call("report", new Encoder());
        call("opened", new Encoder().id(new Id(bucket, 2)).id(Peer.SELF).flag(true).flag(false));
        call("hold-bucket", new Encoder().fixed(77).number(bucket));
        call("pinned", new Encoder().number(2).id(new Id(bucket, 0)).id(Peer.SELF));
        call("held-rows", new Encoder().fixed(77).number(bucket).bytes(Stock.text("u")));
        call("keep-holds", new Encoder().fixed(77).number(bucket).flag(false));
        call("pinned", new Encoder().number(1).id(new Id(bucket, 0)));
        call("offer-secret", new Encoder().text("not-a-real-third-secret"));
        // Only a member is told the secrets. The node knows a later contact of this one, and keeps to that.
        call("raft.propose", Peer.proposal(0, 1, 0, new ControlCommand.Register(
                new Contact(Peer.SELF, 0, "127.0.0.1", 0), "127.0.0.1:0", "", List.of()).encode()));
        call("refresh", new Encoder());
        call("tell-secret", new Encoder());
    }

    private long changes() {
        Decoder outcome = new Decoder(Values.HEX.parseHex(peer.call(Peer.service("raft.query"),
                Peer.message(about(0).flag(false).raw(new ControlQuery.ChangesSince(0).encode())))), 1);
        return new ControlView(ControlUpdate.read(new Decoder(outcome.bytes())).appliedTo(SortedRows.EMPTY))
                .tally(Tally.CHANGES);
    }

    private long id(String bucket) {
        return node.bucket(bucket).id();
    }

    private static Encoder about(int group) {
        return new Encoder().number(group);
    }

    private String call(String name, Encoder head, byte[]... parts) {
        return call(name, Peer.message(head, parts));
    }

    private String call(String name, String request) {
        Service service = Peer.service(name);
        String reply = peer.call(service, request);
        assertThat(reply).as("this script's request to %s", name)
                .isNotEqualTo("!UNAVAILABLE Another node failed: see its log");
        lines.add(List.of(name, Integer.toString(service.code()), request, reply));
        return reply;
    }
}
