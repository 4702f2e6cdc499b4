package io.skerry.server.blob;

import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import io.skerry.server.codec.Id;

/** Names a piece. Keys sort by bucket, blob and number, each unsigned. */
public record PieceKey(long bucket, Id blob, int number) {
    void encode(Encoder out) {
        out.fixed(bucket).id(blob).fixed(number);
    }

    static PieceKey decode(Decoder in) {
        return new PieceKey(in.fixed(), in.id(), (int) in.fixed());
    }

    @Override
    public String toString() {
        return "piece " + number + " of blob " + blob + " in bucket " + bucket;
    }
}
