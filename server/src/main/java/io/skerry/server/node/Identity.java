package io.skerry.server.node;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import io.skerry.server.codec.FormatException;
import io.skerry.server.codec.Id;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Who a data folder belongs to.
 *
 * @param boot counts the node's starts
 * @param device null until the first start has made everything. From then on, whatever is missing has been lost, and
 *        must not be made anew: an empty shard would have the sweeper free every piece.
 */
record Identity(Id cluster, Id node, Id voter, long boot, @Nullable Id device) {
    private static final int FORMAT = 1;
    private static final byte[] MAGIC = "SKERRYND".getBytes(US_ASCII);

    static Identity random() {
        return new Identity(Id.random(), Id.random(), Id.random(), 0, null);
    }

    boolean founded() {
        return device != null;
    }

    Identity nextBoot() {
        return new Identity(cluster, node, voter, boot + 1, device);
    }

    Identity foundedWith(Id firstDevice) {
        return new Identity(cluster, node, voter, boot, firstDevice);
    }

    byte[] encode() {
        byte[] body = new Encoder().raw(MAGIC).tag(FORMAT).id(cluster).id(node).id(voter).number(boot)
                .optional(device, (id, out) -> out.id(id)).toBytes();
        return new Encoder().raw(body).fixed(checksum(body, body.length)).toBytes();
    }

    static Identity decode(byte[] bytes, Path file) {
        int end = bytes.length - Long.BYTES;
        if (end <= MAGIC.length || !Arrays.equals(bytes, 0, MAGIC.length, MAGIC, 0, MAGIC.length)) {
            throw new FormatException(file + " is not a Skerry node file");
        }
        Decoder in = new Decoder(bytes, MAGIC.length).version("data folder " + file.getParent(), FORMAT);
        if (new Decoder(bytes, end).fixed() != checksum(bytes, end)) {
            throw new FormatException(file + " is damaged: its checksum is wrong");
        }
        return new Identity(in.id(), in.id(), in.id(), in.number(), in.optional(Decoder::id));
    }

    private static long checksum(byte[] bytes, int length) {
        CRC32C crc = new CRC32C();
        crc.update(bytes, 0, length);
        return crc.getValue();
    }
}
