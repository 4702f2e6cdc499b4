package io.skerry.server.blob;

import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.FormatException;
import io.skerry.server.codec.Id;
import io.skerry.server.disk.Disk;
import io.skerry.server.disk.DoubledFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;

/** The file that makes a directory a device: it names the device and its cluster, and never changes. */
final class DeviceFile {
    private static final String NAME = "device";
    private static final int MAGIC = 0x534B4456; // "SKDV"
    private static final int VERSION = 1;
    private static final int BYTES = Integer.BYTES + 1 + 2 * Id.BYTES + Integer.BYTES;

    private DeviceFile() {}

    static boolean existsIn(Path dir) {
        return DoubledFile.exists(dir.resolve(NAME));
    }

    /** Returns the device's id, after making the directory a device if it is not one. */
    static Id claim(Disk disk, Path dir, Id cluster) throws IOException {
        disk.createDirectories(dir);
        DoubledFile file = new DoubledFile(disk, dir.resolve(NAME));
        byte[] content = file.read(DeviceFile::isSound);
        if (content != null) {
            // An earlier start may have died between the rename and its sync.
            disk.syncDirectory(dir);
            Id device = decode(content, cluster);
            file.mend(content);
            return device;
        }
        if (disk.list(dir).contains(Segments.DIRECTORY)) {
            throw new IOException("it has segments, but its file '" + NAME + "' is missing");
        }
        Id device = Id.random();
        ByteBuffer out = ByteBuffer.allocate(BYTES).putInt(MAGIC).put((byte) VERSION).put(cluster.toBytes())
                .put(device.toBytes());
        file.write(out.putInt(FrameChecksums.crc(out.array(), out.position())).array());
        return device;
    }

    /** Whether the bytes are as they were written, in whatever version. */
    private static boolean isSound(byte[] content) {
        int end = content.length - Integer.BYTES;
        return end > 0 && ByteBuffer.wrap(content).getInt(end) == FrameChecksums.crc(content, end);
    }

    private static Id decode(byte[] content, Id cluster) throws IOException {
        ByteBuffer in = ByteBuffer.wrap(content);
        if (content.length <= Integer.BYTES || in.getInt(0) != MAGIC) {
            throw new IOException("its file '" + NAME + "' is damaged, or is not Skerry's");
        }
        Decoder fields = new Decoder(content, Integer.BYTES).version("device", VERSION);
        if (content.length != BYTES || !isSound(content)) {
            throw new IOException("its file '" + NAME + "' is damaged");
        }
        Id owner = fields.id();
        if (!owner.equals(cluster)) {
            throw new FormatException("it belongs to another cluster, " + owner + ", and this one is " + cluster);
        }
        return fields.id();
    }
}
