package io.skerry.server.blob;

import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import io.skerry.server.codec.Id;

/** The keys and values of the index. */
final class IndexRows {
    static final byte[] CHECKPOINT = {'c'};
    static final byte[] PIECES = {'p'};
    static final byte[] SEGMENTS = {'s'};

    private static final int PLACES = 'r';
    private static final int VERSION = 1;

    private IndexRows() {}

    static byte[] checkpoint(Id device, long address) {
        return new Encoder().tag(VERSION).id(device).fixed(address).toBytes();
    }

    /** Returns -1 for another device's checkpoint. */
    static long checkpointAddress(byte[] value, Id device) {
        Decoder in = new Decoder(value).version("device index", VERSION);
        return in.id().equals(device) ? in.fixed() : -1;
    }

    static byte[] pieceKey(PieceKey key) {
        return new Encoder(33).raw(PIECES).with(key, PieceKey::encode).toBytes();
    }

    static PieceKey pieceKeyOf(byte[] pieceKey) {
        return PieceKey.decode(new Decoder(pieceKey, PIECES.length));
    }

    static byte[] pieceValue(StoredPiece stored) {
        Piece piece = stored.piece();
        return new Encoder().fixed(stored.address()).id(piece.chunk()).number(piece.epoch()).number(piece.length())
                .raw(stored.checksums().table()).toBytes();
    }

    static StoredPiece piece(PieceKey key, byte[] value) {
        Decoder in = new Decoder(value);
        long address = in.fixed();
        return new StoredPiece(new Piece(key, in.id(), in.number(), in.count()), address,
                new FrameChecksums(in.rest()));
    }

    /** A place row holds the key of the live piece at an address, so that compaction need not trust headers. */
    static byte[] placeKey(long address) {
        return new Encoder(9).tag(PLACES).fixed(address).toBytes();
    }

    static byte[] segmentKey(int number) {
        return new Encoder(9).raw(SEGMENTS).fixed(number).toBytes();
    }

    static int segmentNumberOf(byte[] segmentKey) {
        return (int) new Decoder(segmentKey, SEGMENTS.length).fixed();
    }

    static byte[] segmentValue(Usage usage) {
        return new Encoder(16).number(usage.sizeBytes()).number(usage.liveBytes()).toBytes();
    }

    static Usage usage(byte[] segmentValue) {
        Decoder in = new Decoder(segmentValue);
        return new Usage(in.number(), in.number());
    }

    record Usage(long sizeBytes, long liveBytes) {}
}
