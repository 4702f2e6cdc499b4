package io.skerry.server.namespace;

import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import io.skerry.server.codec.Id;
import java.util.List;

/**
 * One sealing of a chunk, and where its pieces are.
 *
 * @param keyId the parent key that it was sealed under
 * @param length in plain bytes
 * @param dataPieces how many pieces it takes to read it: 1 where each is a copy
 */
public record Blob(Id id, long keyId, int length, int dataPieces, List<Placement> pieces) {
    /** A piece on a node, stamped with the bucket's epoch at the time that it was put there. */
    public record Placement(Id node, int number, long epoch, int checksum) {
        void write(Encoder out) {
            out.id(node).number(number).number(epoch).number(Integer.toUnsignedLong(checksum));
        }

        static Placement read(Decoder in) {
            return new Placement(in.id(), in.count(), in.number(), (int) in.number());
        }
    }

    void write(Encoder out) {
        out.id(id).number(keyId).number(length).number(dataPieces).list(pieces, Placement::write);
    }

    static Blob read(Decoder in) {
        return new Blob(in.id(), in.number(), in.count(), in.count(), in.list(Placement::read));
    }
}
