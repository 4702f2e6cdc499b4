package io.skerry.server.raft;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.codec.Crc;
import io.skerry.server.codec.Encoder;
import io.skerry.server.codec.Id;
import io.skerry.server.disk.DiskFile;
import io.skerry.server.fabric.Message;
import io.skerry.server.kv.Database;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Streams a checkpoint of a leader's database to one node. The log after it is kept until this is closed. */
final class CheckpointSender implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(CheckpointSender.class);

    private static final int PIECE_BYTES = 1 << 20;
    private static final Duration PIECE_DEADLINE = Duration.ofSeconds(10);

    /** The receiver reads all of it once more before it answers. */
    private static final long VERIFIED_BYTES_PER_SECOND = 10 << 20;

    private final Site site;
    private final Replica replica;
    private final Id node;
    private final long term;
    private final Id transfer = Id.random();
    private final Path dir;
    private final long heldIndex;

    CheckpointSender(Site site, Replica replica, Id node) {
        this.site = site;
        this.replica = replica;
        this.node = node;
        term = replica.term();
        dir = GroupFiles.outgoing(site.dir()).resolve(transfer.toString());
        heldIndex = replica.appliedIndex();
        replica.purge().hold(heldIndex);
    }

    /** Returns once the node runs a replica that is no older than the checkpoint. */
    void send() {
        boolean allSent = false;
        try {
            site.ballast().requireRoom();
            boolean hasReplica = !Calls.isDeclined(
                    site.peers().ask(node, Calls.CHECKPOINT_BEGIN, Message.of(head().number(term)), PIECE_DEADLINE));
            // From here on the node notices if it loses a replica, and the checkpoint knows of all that came before.
            // One that has its replica has forgotten nothing, and a new leader may need it to pass any barrier.
            if ((!hasReplica || replica.leads()) && !replica.passesBarrier(null)) {
                throw new IOException("this node no longer leads");
            }
            site.disk().createDirectories(GroupFiles.outgoing(site.dir()));
            replica.database().checkpoint(dir);
            LogEntryProto last = lastEntry();
            long bytes = 0;
            byte[] buffer = new byte[PIECE_BYTES];
            for (String name : site.disk().list(dir)) {
                bytes += sendFile(name, buffer);
            }
            allSent = true;
            site.peers().ask(node, Calls.CHECKPOINT_END,
                    new Message(head().number(bytes).toBytes(), List.of(ByteBuffer.wrap(last.toByteArray()))),
                    Calls.PATIENT.plusSeconds(bytes / VERIFIED_BYTES_PER_SECOND));
            LOG.info("Sent node {} a checkpoint of metadata group {}: {} bytes, up to index {}", node, replica.number(),
                    bytes, last.getIndex());
        } catch (IOException | RuntimeException e) {
            if (Files.exists(dir) && replica.leads() && (allSent || e instanceof IOException)) {
                replica.verify(); // or a damaged table would be sent, and refused, for ever
            }
            throw new StoreException(Refusal.UNAVAILABLE, "Cannot send node " + node
                    + " a checkpoint of metadata group " + replica.number() + ": " + Failures.rootCause(e), e);
        }
    }

    @Override
    public void close() {
        replica.purge().release(heldIndex);
        try {
            ReplicaFolder.deleteTree(site.disk(), dir);
        } catch (IOException e) {
            LOG.warn("Cannot delete {}: {}", dir, e.toString());
        }
    }

    /** It starts the receiver's log, which is thus never empty. */
    private LogEntryProto lastEntry() throws IOException {
        try (Database checkpoint = Database.openReadOnly(dir)) {
            LogEntryProto entry = replica.division().getRaftLog().get(Position.appliedTo(checkpoint).index());
            if (entry == null) {
                throw new IOException("the log was purged meanwhile");
            }
            return entry;
        }
    }

    private long sendFile(String name, byte[] buffer) throws IOException {
        try (DiskFile file = site.disk().openForReading(dir.resolve(name))) {
            long size = file.size();
            long offset = 0;
            do {
                if (!replica.isElected() || replica.term() != term) {
                    throw new IOException("this node no longer leads");
                }
                int length = (int) Math.min(buffer.length, size - offset);
                file.read(ByteBuffer.wrap(buffer, 0, length), offset);
                Encoder head = head().text(name).number(offset).flag(offset + length == size)
                        .number(Crc.of(buffer, 0, length));
                site.peers().ask(node, Calls.CHECKPOINT_PIECE,
                        new Message(head.toBytes(), List.of(ByteBuffer.wrap(buffer, 0, length))), PIECE_DEADLINE);
                offset += length;
            } while (offset < size);
            return size;
        }
    }

    private Encoder head() {
        return Calls.about(replica.number()).id(transfer);
    }
}
