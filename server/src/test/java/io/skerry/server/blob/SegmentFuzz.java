package io.skerry.server.blob;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.codec.Encoder;
import io.skerry.server.codec.FormatException;
import io.skerry.server.codec.Id;
import io.skerry.server.disk.Disk;
import io.skerry.server.disk.DiskFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * A segment, to the scanner and to recovery. An input is flags and then the file. Unless its checksums are forged, a
 * piece that is read must be one that was written.
 */
public final class SegmentFuzz {
    /** The checksums of the headers are put right. */
    private static final int FORGED = 1;
    /** A later segment follows. */
    private static final int CLOSED = 2;
    /** The input is the file that names the device. */
    private static final int DEVICE_FILE = 4;
    /** Opening a device takes a thousand times as long as a scan. */
    private static final int SCANS_TO_A_RECOVERY = 64;

    private final Path folder;
    private final Rig rig;
    private final List<Piece> written = new ArrayList<>();
    private final byte[] segment;
    private final byte[] deviceFile;
    private final ByteBuffer window = ByteBuffer.allocate(SegmentScanner.WINDOW_BYTES);

    public SegmentFuzz(Path folder) throws IOException {
        this.folder = folder;
        rig = new Rig(folder.resolve("device"), 1);
        try (Device _ = rig.open()) {
            Stream.of(20, 0, 7).forEach(length -> written.add(rig.write(length)));
        }
        segment = Files.readAllBytes(rig.segment(1));
        deviceFile = Files.readAllBytes(rig.dir.resolve("device"));
    }

    public List<byte[]> seeds() {
        return Stream.of(0, FORGED, CLOSED, FORGED | CLOSED, DEVICE_FILE)
                .map(flags -> new Encoder().tag(flags).raw(flags == DEVICE_FILE ? deviceFile : segment).toBytes())
                .toList();
    }

    public boolean accepts(byte[] input) throws IOException {
        if (input.length == 0) {
            return false;
        }
        byte[] file = Arrays.copyOfRange(input, 1, input.length);
        if ((input[0] & DEVICE_FILE) != 0) {
            return namesTheDevice(file);
        }
        boolean forged = forge(file, (input[0] & FORGED) != 0);
        if (Arrays.hashCode(input) % SCANS_TO_A_RECOVERY == 0 || Arrays.equals(file, segment)) {
            recover(file, forged, (input[0] & CLOSED) != 0);
        }
        try {
            return scan(file, forged);
        } catch (FormatException e) {
            assertThat(forged).as(e.getMessage()).isTrue();
            return false;
        }
    }

    private boolean scan(byte[] bytes, boolean forged) throws IOException {
        boolean found = false;
        try (DiskFile file = Disk.LOCAL.openForReading(Files.write(folder.resolve("scanned"), bytes))) {
            SegmentScanner scanner = new SegmentScanner(file, 1, window.clear());
            for (long at = 0; at < bytes.length; at = scanner.nextHeaderAfter(at)) {
                RecordHeader header = scanner.headerAt(at);
                if (header == null) {
                    continue;
                }
                found = true;
                byte[] again = header.encode(Address.of(1, at));
                assertThat(again).isEqualTo(Arrays.copyOfRange(bytes, (int) at, (int) at + again.length));
                if (header.stored() != null && scanner.hasBody(header.stored(), header.bodySummary()) && !forged) {
                    int end = (int) at + header.recordBytes();
                    assertThat(Arrays.mismatch(bytes, (int) at, end, segment, (int) at, end)).isEqualTo(-1);
                }
            }
        }
        return found;
    }

    /** Whatever it finds, a device that opens takes a write, and has the same pieces at its next start. */
    private void recover(byte[] file, boolean forged, boolean closed) throws IOException {
        rig.deleteIndex();
        for (Path old : rig.files(Segments.DIRECTORY)) {
            Files.delete(old);
        }
        Files.write(rig.segment(1), file);
        if (closed) {
            Files.createFile(rig.segment(2));
        }
        List<Piece> listed;
        Piece added = rig.newPiece(5);
        try (Device device = open()) {
            device.list(null, Integer.MAX_VALUE).forEach(piece -> read(device, piece, forged));
            device.write(added, Rig.framesOf(added));
            listed = device.list(null, Integer.MAX_VALUE);
        } catch (IOException e) {
            assertThat(forged).as(e.getMessage()).isTrue();
            return;
        }
        try (Device device = open(); PieceReader reader = device.open(added.key())) {
            assertThat(device.list(null, Integer.MAX_VALUE)).isEqualTo(listed);
            Rig.assertReads(reader, added);
        }
    }

    private void read(Device device, Piece piece, boolean forged) {
        try (PieceReader reader = device.open(piece.key())) {
            if (!forged) {
                assertThat(written).contains(piece);
                Rig.assertReads(reader, piece);
            } else if (piece.frames() > 0) {
                reader.read(0, new byte[Device.FRAME_BYTES]);
            }
        } catch (StoreException e) {
            assertThat(e.refusal()).isEqualTo(Refusal.DAMAGED);
        }
    }

    private Device open() throws IOException {
        return Device.open(Disk.LOCAL, rig.dir, Rig.CLUSTER, rig.options, new CompositeMeterRegistry());
    }

    private boolean namesTheDevice(byte[] file) throws IOException {
        Path other = Files.createDirectories(folder.resolve("other"));
        for (String copy : Disk.LOCAL.list(other)) {
            Files.delete(other.resolve(copy));
        }
        Files.write(other.resolve("device"), file);
        try {
            DeviceFile.claim(Disk.LOCAL, other, Rig.CLUSTER);
        } catch (IOException | FormatException _) {
            return false;
        }
        // The fuzzer learns a checksum from seeing it compared, so only the rest of the form can be held against it.
        assertThat(file).hasSameSizeAs(deviceFile).startsWith(Arrays.copyOf(deviceFile, Integer.BYTES + 1 + Id.BYTES));
        return true;
    }

    /**
     * Puts the checksums right if asked to, and says whether a header that was never written has a right one. The fuzzer
     * also learns them by itself, from seeing them compared.
     */
    private boolean forge(byte[] bytes, boolean asked) {
        ByteBuffer file = ByteBuffer.wrap(bytes);
        boolean forged = false;
        for (int at = bytes.length - RecordHeader.PREFIX_BYTES; at >= 0; at--) {
            int end = at + RecordHeader.claimedBytes(file.slice(at, RecordHeader.PREFIX_BYTES));
            if (file.getInt(at) == RecordHeader.MAGIC && end >= at + RecordHeader.PREFIX_BYTES && end <= bytes.length) {
                ByteBuffer header = file.slice(at, end - at);
                ByteBuffer right = RecordHeaderTest.withChecksum(
                        asked ? header : ByteBuffer.wrap(Arrays.copyOfRange(bytes, at, end)), Address.of(1, at));
                forged |= header.equals(right)
                        && (end > segment.length || !Arrays.equals(bytes, at, end, segment, at, end));
            }
        }
        return forged;
    }
}
