package io.skerry.server.pieces;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.blob.Device;
import io.skerry.server.blob.Piece;
import io.skerry.server.blob.PieceReader;
import io.skerry.server.cluster.Services;
import io.skerry.server.cluster.Site;
import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import io.skerry.server.codec.Id;
import io.skerry.server.fabric.Message;
import io.skerry.server.fabric.Peers;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Writes, reads and checks single pieces on any device of the cluster, and serves the same to other nodes. */
public final class PieceStore {
    /** Well within an epoch, so that a write which succeeds can still be committed. */
    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final Duration CHECK_PATIENCE = Duration.ofSeconds(60);

    private final Peers peers;
    private final Devices devices;
    private final Suspects suspects;

    /** What reading all of a piece showed. It is sent by position. */
    public enum Condition {
        SOUND,
        DAMAGED,
        UNKNOWN
    }

    public record Expectation(Held held, int checksum) {}

    public PieceStore(Peers peers, Devices devices, Suspects suspects) {
        this.peers = peers;
        this.devices = devices;
        this.suspects = suspects;
        peers.serve(Services.WRITE_PIECE, this::serveWrite);
        peers.serve(Services.READ_PIECE, (_, request) -> serveRead(request.decoder()));
        peers.serve(Services.CHECK_PIECES, (_, request) -> serveCheck(request.decoder()));
    }

    boolean awaitRoom(Site site, Duration patience) {
        return peers.awaitRoom(site.node(), patience);
    }

    /** Whether one of this node's own devices would keep a reader waiting. */
    boolean isSlow(Site site) {
        Device device = devices.open().get(site.device());
        return device != null && device.isSlow();
    }

    boolean isLocal(Site site) {
        return site.node().equals(peers.self());
    }

    /**
     * Gives the piece's checksum once it is stored. The rows are the caller's again on return, so a local write has
     * ended by then.
     *
     * @param durable whether to sync it even on a relaxed device
     */
    CompletableFuture<Integer> write(Site site, Piece piece, List<byte[]> rows, boolean durable) {
        Held held = new Held(site.device(), piece);
        if (isLocal(site)) {
            return now(() -> writeHere(held, rows, durable));
        }
        List<ByteBuffer> parts = new ArrayList<>(rows.size());
        for (int row = 0; row < rows.size(); row++) {
            parts.add(ByteBuffer.wrap(rows.get(row), 0, piece.frameLength(row)));
        }
        Message request = new Message(new Encoder().with(held, Held::write).flag(durable).toBytes(), parts);
        return peers.call(site.node(), Services.WRITE_PIECE, request, PATIENCE)
                .thenApply(reply -> (int) reply.decoder().fixed());
    }

    /** Gives some rows, each in a new array of its length. DAMAGED means that they are wrong, unreadable or missing. */
    CompletableFuture<List<byte[]>> read(Site site, Piece piece, int firstRow, int rows) {
        Held held = new Held(site.device(), piece);
        if (isLocal(site)) {
            return now(() -> readHere(held, firstRow, rows));
        }
        Message request = Message.of(new Encoder().with(held, Held::write).number(firstRow).number(rows));
        return peers.call(site.node(), Services.READ_PIECE, request, PATIENCE).thenApply(PieceStore::arraysOf);
    }

    /** Has a node read the whole of some pieces that it should hold. If it cannot be asked, all are unknown. */
    public CompletableFuture<List<Condition>> check(Id node, List<Expectation> pieces) {
        Message request = Message.of(
                new Encoder().list(pieces, (each, out) -> out.with(each.held(), Held::write).fixed(each.checksum())));
        return peers.call(node, Services.CHECK_PIECES, request, CHECK_PATIENCE)
                .thenApply(reply -> reply.decoder().list(in -> in.among(Condition.values())))
                .exceptionally(_ -> Collections.nCopies(pieces.size(), Condition.UNKNOWN));
    }

    /** Opens a piece of this node's, or refuses with DAMAGED if its device does not have it. */
    PieceReader open(Held held) {
        PieceReader reader = devices.get(held.device()).open(held.piece().key());
        if (reader == null) {
            throw new StoreException(Refusal.DAMAGED, "The " + held.piece().key() + " is missing from its device");
        }
        return reader;
    }

    /** A sector that the disk cannot read is mended as one that it reads wrongly is: by writing the piece again. */
    static void readRow(PieceReader reader, int row, byte[] into) {
        try {
            reader.read(row, into);
        } catch (StoreException e) {
            throw e.refusal() == Refusal.DAMAGED ? e : new StoreException(Refusal.DAMAGED, "" + e.getMessage(), e);
        }
    }

    private Message serveWrite(Id from, Message request) {
        Decoder in = request.decoder();
        Held held = Held.read(in);
        int checksum = writeHere(held, arraysOf(request), in.flag());
        suspects.arrived(from, held);
        return Message.of(new Encoder(Long.BYTES).fixed(checksum));
    }

    private Message serveRead(Decoder in) {
        List<byte[]> rows = readHere(Held.read(in), in.count(), in.count());
        return new Message(Message.EMPTY.head(), rows.stream().map(ByteBuffer::wrap).toList());
    }

    private Message serveCheck(Decoder in) {
        byte[] row = new byte[Device.FRAME_BYTES];
        List<Condition> found = in.list(from -> checkHere(Held.read(from), (int) from.fixed(), row));
        return Message.of(new Encoder().list(found, (condition, out) -> out.position(condition)));
    }

    private int writeHere(Held held, List<byte[]> rows, boolean durable) {
        Device device = devices.get(held.device());
        int checksum = device.write(held.piece(), rows);
        if (durable) {
            device.sync();
        }
        return checksum;
    }

    private List<byte[]> readHere(Held held, int firstRow, int count) {
        try (PieceReader reader = open(held)) {
            List<byte[]> rows = new ArrayList<>(count);
            for (int row = firstRow; row < firstRow + count; row++) {
                rows.add(new byte[reader.piece().frameLength(row)]);
                readRow(reader, row, rows.getLast());
            }
            return rows;
        }
    }

    private Condition checkHere(Held held, int checksum, byte[] scratch) {
        try (PieceReader reader = open(held)) {
            for (int row = 0; row < reader.piece().frames(); row++) {
                readRow(reader, row, scratch);
            }
            return reader.checksum() == checksum ? Condition.SOUND : Condition.DAMAGED;
        } catch (StoreException e) {
            return e.refusal() == Refusal.DAMAGED ? Condition.DAMAGED : Condition.UNKNOWN;
        }
    }

    @SuppressWarnings("ByteBufferBackingArray") // each part arrives in an array of its own
    private static List<byte[]> arraysOf(Message message) {
        return message.parts().stream().map(ByteBuffer::array).toList();
    }

    private static <T> CompletableFuture<T> now(Supplier<T> step) {
        try {
            return CompletableFuture.completedFuture(step.get());
        } catch (StoreException e) {
            return CompletableFuture.failedFuture(e);
        }
    }
}
