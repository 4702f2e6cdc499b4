package io.skerry.server.raft;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.codec.Crc;
import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import io.skerry.server.codec.Id;
import io.skerry.server.disk.DiskFile;
import io.skerry.server.fabric.Message;
import io.skerry.server.fabric.Peers;
import io.skerry.server.kv.Database;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes in the checkpoints that leaders send, one at a time for each group, and makes replicas of them. */
final class CheckpointReceiver {
    private static final Logger LOG = LoggerFactory.getLogger(CheckpointReceiver.class);

    private static final Pattern FILE_NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,99}");
    private static final long ABANDONED_NANOS = TimeUnit.SECONDS.toNanos(60);

    private final Site site;
    private final Replicas replicas;

    /** Each is guarded by its group's lock. */
    private final Map<Integer, Transfer> transfers = new ConcurrentHashMap<>();

    private static final class Transfer {
        final Id id;
        final long term;

        /** The working replica that it began beside. */
        final @Nullable Replica beside;
        long bytes;
        volatile long activeAtNanos = System.nanoTime();

        Transfer(Id id, long term, @Nullable Replica beside) {
            this.id = id;
            this.term = term;
            this.beside = beside;
        }
    }

    private interface Action {
        void run(int group, Id transfer, Decoder in) throws IOException;
    }

    CheckpointReceiver(Site site, Replicas replicas) {
        this.site = site;
        this.replicas = replicas;
    }

    void serve() {
        Peers peers = site.peers();
        peers.serve(Calls.CHECKPOINT_BEGIN, (_, request) -> {
            Encoder answer = new Encoder();
            handle(request, (group, id, in) -> {
                if (begin(group, id, in).beside != null) {
                    answer.flag(true);
                }
            });
            return Message.of(answer);
        });
        peers.serve(Calls.CHECKPOINT_PIECE, (_, request) -> handle(request,
                (group, id, in) -> write(group, find(group, id), in, request.parts().getFirst().array())));
        peers.serve(Calls.CHECKPOINT_END, (_, request) -> handle(request, (group, id, in) -> end(group,
                find(group, id), in.number(), LogEntryProto.parseFrom(request.parts().getFirst().array()))));
    }

    /** Gives back the space of transfers whose sender has gone quiet. */
    void discardAbandoned() {
        transfers.forEach((group, transfer) -> {
            if (System.nanoTime() - transfer.activeAtNanos > ABANDONED_NANOS) {
                Site.ASIDE.execute(() -> discard(group, transfer));
            }
        });
    }

    private void discard(int group, Transfer transfer) {
        try {
            replicas.exclusively(group, () -> {
                if (transfers.remove(group, transfer)) {
                    site.folder(group).discardIncoming();
                }
                return true;
            });
        } catch (IOException | StoreException e) {
            LOG.debug("Cannot discard a checkpoint of metadata group {}", group, e);
        }
    }

    private Message handle(Message request, Action action) {
        Decoder in = request.decoder();
        int group = in.count();
        try {
            return replicas.exclusively(group, () -> {
                action.run(group, in.id(), in);
                return Message.EMPTY;
            });
        } catch (IOException e) {
            throw new StoreException(Refusal.UNAVAILABLE, Failures.rootCause(e), e);
        }
    }

    private Transfer begin(int group, Id id, Decoder in) throws IOException {
        Transfer transfer = new Transfer(id, in.number(), replicas.working(group));
        requireCurrentSender(transfer);
        transfers.remove(group);
        site.folder(group).discardIncoming();
        site.disk().createDirectories(site.files(group).incomingDatabase());
        transfers.put(group, transfer);
        return transfer;
    }

    private Transfer find(int group, Id id) throws IOException {
        Transfer transfer = transfers.get(group);
        if (transfer == null || !transfer.id.equals(id)) {
            throw new IOException("its transfer was given up for another");
        }
        transfer.activeAtNanos = System.nanoTime();
        return transfer;
    }

    private void write(int group, Transfer transfer, Decoder in, byte[] piece) throws IOException {
        String name = in.text();
        long offset = in.number();
        boolean last = in.flag();
        if (!FILE_NAME.matcher(name).matches() || in.number() != Crc.of(piece, 0, piece.length)) {
            throw new IOException("a piece of it arrived damaged");
        }
        if (!site.ballast().hasAmpleRoom()) {
            throw new IOException("its metadata disk is nearly full");
        }
        Path path = site.files(group).incomingDatabase().resolve(name);
        try (DiskFile file = offset == 0 ? site.disk().create(path) : site.disk().openForWriting(path)) {
            file.write(ByteBuffer.wrap(piece), offset);
            transfer.bytes += piece.length;
            if (last) {
                file.sync();
            }
        }
    }

    private void end(int group, Transfer transfer, long bytes, LogEntryProto last) throws IOException {
        transfers.remove(group);
        Position position = new Position(last.getTerm(), last.getIndex());
        boolean wanted = false;
        try {
            if (transfer.bytes != bytes) {
                throw new IOException("only " + transfer.bytes + " of its " + bytes + " bytes arrived");
            }
            Members members = verify(site.files(group).incomingDatabase(), position);
            wanted = makeWay(group, transfer, position, members);
        } finally {
            if (!wanted) {
                site.folder(group).discardIncoming();
            }
        }
        if (wanted) {
            replicas.install(group, transfer.term, last);
        }
    }

    private Members verify(Path dir, Position position) throws IOException {
        site.disk().syncDirectory(dir);
        try (Database database = Database.openReadOnly(dir)) {
            database.verify();
            if (!Position.appliedTo(database).equals(position)) {
                throw new IOException("it does not end at index " + position.index());
            }
            return RatisFiles.membersOf(database);
        }
    }

    /** Retires the working replica if the checkpoint is to take its place, and says whether to install it. */
    private boolean makeWay(int group, Transfer transfer, Position position, Members members) throws IOException {
        Replica old = replicas.working(group);
        if (!Objects.equals(old, transfer.beside)) {
            throw new IOException("its replica changed meanwhile");
        }
        if (old == null) {
            if (members.includes(site.self())) {
                // It has forgotten its votes, and what it acknowledged.
                throw new IOException("it has lost its replica, and must first be removed from the voters");
            }
            return true;
        }
        return old.voter().inTurn(() -> {
            requireCurrentSender(transfer);
            if (old.holds(position)) {
                return false; // and it may have acknowledged later entries
            }
            old.retire("Metadata group " + group + " is catching up from a checkpoint");
            return true;
        });
    }

    private static void requireCurrentSender(Transfer transfer) throws IOException {
        if (transfer.beside != null && transfer.beside.term() > transfer.term) {
            throw new IOException("it has seen a later term");
        }
    }
}
