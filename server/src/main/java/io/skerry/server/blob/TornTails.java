package io.skerry.server.blob;

import io.skerry.server.disk.Disk;
import io.skerry.server.disk.DiskFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps what recovery cut off, for whoever wants to look: the start of each of the last few. */
final class TornTails {
    static final int KEPT_TAILS = 4;
    static final int KEPT_BYTES = 8 << 20;

    private static final Logger LOG = LoggerFactory.getLogger(TornTails.class);

    private TornTails() {}

    /** Cuts a segment at an offset. The caller syncs it. */
    static void cut(Disk disk, Path device, Segment segment, DiskFile file, long offset) throws IOException {
        long lengthBytes = file.size() - offset;
        byte[] tail = new byte[(int) Math.min(lengthBytes, KEPT_BYTES)];
        file.read(ByteBuffer.wrap(tail), offset);
        Path dir = device.resolve("torn");
        Path copy = dir.resolve(segment + "-" + HexFormat.of().toHexDigits((int) offset));
        String fate = "kept in " + copy;
        try {
            disk.createDirectories(dir);
            List<String> older = disk.list(dir).stream().sorted(Comparator.reverseOrder()).skip(KEPT_TAILS - 1)
                    .toList();
            for (String name : older) {
                disk.unlink(dir.resolve(name));
            }
            disk.writeAtomically(copy, tail);
        } catch (IOException e) {
            // A full disk must not prevent a start.
            fate = "not kept: " + e.getMessage();
        }
        file.truncate(offset);
        LOG.warn("Cut an unfinished write of {} bytes off {} in {} ({})", lengthBytes, segment, device, fate);
    }
}
