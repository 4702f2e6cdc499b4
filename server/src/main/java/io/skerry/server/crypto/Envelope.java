package io.skerry.server.crypto;

import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Id;
import java.nio.ByteBuffer;

/** A small value sealed whole and self-contained: version, fresh id, ciphertext, tag. */
final class Envelope {
    private static final int VERSION = 1;
    private static final int HEADER_BYTES = 1 + Id.BYTES;

    private Envelope() {}

    static byte[] seal(Key parent, Purpose purpose, String context, byte[] plain, int length) {
        Id fresh = Id.random();
        byte[] sealed = new byte[HEADER_BYTES + length + Gcm.TAG_BYTES];
        ByteBuffer.wrap(sealed).put((byte) VERSION).putLong(fresh.high()).putLong(fresh.low());
        Gcm.seal(parent.derive(purpose, VERSION, fresh, length, context), 0, plain, length, sealed, HEADER_BYTES);
        return sealed;
    }

    static byte[] open(Key parent, Purpose purpose, String context, byte[] sealed) {
        int length = sealed.length - HEADER_BYTES - Gcm.TAG_BYTES;
        if (length < 0 || sealed[0] == 0) {
            throw new BadSealException("The " + purpose.noun + " is cut short or has no version");
        }
        Id id = new Decoder(sealed).version(purpose.noun, VERSION).id();
        byte[] plain = new byte[length];
        if (!Gcm.open(parent.derive(purpose, VERSION, id, length, context), 0, sealed, HEADER_BYTES,
                length + Gcm.TAG_BYTES, plain)) {
            throw new BadSealException("The " + purpose.noun + " is damaged, or was not sealed with " + parent);
        }
        return plain;
    }
}
