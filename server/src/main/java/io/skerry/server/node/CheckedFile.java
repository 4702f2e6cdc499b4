package io.skerry.server.node;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.skerry.server.codec.Crc;
import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import io.skerry.server.codec.FormatException;
import java.util.Arrays;

/** The form of a node's small files: a magic word, a version, the content, and a checksum of all that. */
record CheckedFile(String magic, int version, String noun) {
    byte[] encode(Encoder content) {
        return Crc.appendedTo(
                new Encoder().raw(magic.getBytes(US_ASCII)).tag(version).raw(content.toBytes()).toBytes());
    }

    /** {@code origin} names the bytes in a refusal. */
    Decoder decode(byte[] bytes, Object origin) {
        byte[] start = magic.getBytes(US_ASCII);
        int end = bytes.length - Long.BYTES;
        if (end <= start.length || !Arrays.equals(bytes, 0, start.length, start, 0, start.length)) {
            throw new FormatException(origin + " is not a Skerry " + noun);
        }
        // First, so that decay in the version is not taken for a later build's work.
        if (!Crc.isSound(bytes)) {
            throw new FormatException(origin + " is damaged: its checksum is wrong");
        }
        Decoder in = new Decoder(bytes, start.length).version(noun + " " + origin, version);
        if (bytes[start.length] != version) {
            throw new FormatException("The " + noun + " " + origin + " has format version " + bytes[start.length]
                    + ", which this build no longer reads: copy the data out with the Skerry that wrote it");
        }
        return in;
    }
}
