package io.skerry.server.pieces;

import io.skerry.server.blob.Piece;
import io.skerry.server.blob.PieceKey;
import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;

/** A piece on one of the cluster's devices. */
public record Held(int device, Piece piece) {
    void write(Encoder out) {
        out.number(device).number(piece.key().bucket()).id(piece.key().blob()).number(piece.key().number())
                .id(piece.chunk()).number(piece.epoch()).number(piece.length());
    }

    static Held read(Decoder in) {
        return new Held(in.count(),
                new Piece(new PieceKey(in.number(), in.id(), in.count()), in.id(), in.number(), in.count()));
    }
}
