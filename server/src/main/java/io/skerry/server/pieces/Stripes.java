package io.skerry.server.pieces;

import io.skerry.server.blob.Piece;
import io.skerry.server.blob.PieceKey;
import io.skerry.server.codec.Id;
import io.skerry.server.crypto.Sealer;
import io.skerry.server.erasure.ReedSolomon;
import io.skerry.server.namespace.Blob;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * How a sealed blob lies in its pieces. Frame {@code f} is row {@code f / k} of data piece {@code f % k}, so a small
 * range needs one piece and no decoding. A row of a parity piece is as long as that row's first frame. With
 * {@code k = 1} the only piece is the blob itself.
 */
public record Stripes(long bucket, Id chunk, Id blob, int sealedLength, int dataPieces) {
    private static final int FRAME_BYTES = Sealer.SEALED_FRAME_BYTES;

    public static Stripes of(long bucket, Id chunk, Blob blob) {
        return new Stripes(bucket, chunk, blob.id(), Sealer.sealedLength(blob.length()), blob.dataPieces());
    }

    Stripes withDataPieces(int count) {
        return new Stripes(bucket, chunk, blob, sealedLength, count);
    }

    int frames() {
        return Math.ceilDiv(sealedLength, FRAME_BYTES);
    }

    int rows(int number) {
        return Math.ceilDiv(frames() - column(number), dataPieces);
    }

    /** 0 where the last row ends before this piece. */
    int lengthAt(int number, int row) {
        return Math.clamp(sealedLength - ((long) row * dataPieces + column(number)) * FRAME_BYTES, 0, FRAME_BYTES);
    }

    /** The code is part of the key, so that one key never stands for two different contents. */
    public PieceKey key(int number) {
        return new PieceKey(bucket, blob, dataPieces == 1 ? 0 : dataPieces << 8 | number);
    }

    public Piece piece(int number, long epoch) {
        int lastRow = rows(number) - 1;
        return new Piece(key(number), chunk, epoch, lastRow * FRAME_BYTES + lengthAt(number, lastRow));
    }

    public Held held(Blob.Placement placed) {
        return new Held(placed.device(), piece(placed.number(), placed.epoch()));
    }

    /** The rows of a piece: some of the blob's own frames, or parity computed into arrays from {@code spare}. */
    List<byte[]> rowsOf(int number, List<byte[]> frames, Supplier<byte[]> spare) {
        if (dataPieces == 1) {
            return frames;
        }
        List<byte[]> rows = new ArrayList<>();
        for (int row = 0; row < rows(number); row++) {
            rows.add(number < dataPieces
                    ? frames.get(row * dataPieces + number)
                    : parity(number, row, frames, spare.get()));
        }
        return rows;
    }

    private byte[] parity(int number, int row, List<byte[]> frames, byte[] out) {
        int[] have = new int[dataPieces];
        byte[][] inputs = new byte[dataPieces][];
        int[] lengths = new int[dataPieces];
        for (int column = 0; column < dataPieces; column++) {
            have[column] = column;
            lengths[column] = lengthAt(column, row);
            inputs[column] = frames.get(Math.min(row * dataPieces + column, frames.size() - 1));
        }
        ReedSolomon.of(dataPieces).derive(have, inputs, lengths, new int[]{number}, new byte[][]{out}, lengths[0]);
        return out;
    }

    private int column(int number) {
        return number < dataPieces ? number : 0;
    }
}
