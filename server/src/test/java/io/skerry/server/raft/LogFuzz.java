package io.skerry.server.raft;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import io.skerry.server.codec.FormatException;
import io.skerry.server.codec.Id;
import io.skerry.server.disk.Disk;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.proto.RaftProtos.StateMachineLogEntryProto;
import org.apache.ratis.thirdparty.com.google.protobuf.ByteString;

/**
 * The last segment of a Raft log, to the scan and to recovery. An input is flags and then the file. What is kept must be
 * a start of it whose checksums are right, with every entry that the database has applied.
 */
public final class LogFuzz {
    /** The checksums are put right. */
    private static final int FORGED = 1;
    /** The input is the file with the term and the vote. */
    private static final int BALLOT = 2;
    private static final int HEADER_BYTES = 8;
    private static final int APPLIED = 1;
    private static final int ENTRIES = 4;

    private final GroupFiles files;
    private final Path open;
    private final byte[] segment;
    private final byte[] vote;
    private final Counter tornTails = new SimpleMeterRegistry().counter("torn");

    public LogFuzz(Path folder) throws IOException {
        files = new GroupFiles(folder, 0);
        open = files.segments().resolve("log_inprogress_0");
        RatisFiles.startLog(Disk.LOCAL, files.segments(), new RatisFiles.Ballot(1, new Id(1, 2).toString()), entry(0));
        vote = Files.readAllBytes(files.segments().resolve("raft-meta"));
        Encoder out = new Encoder().raw(Files.readAllBytes(Files.move(files.segments().resolve("log_0-0"), open)));
        for (int index = 1; index < ENTRIES; index++) {
            out.raw(new Decoder(SegmentScan.segmentOf(entry(index)), HEADER_BYTES).rest());
        }
        segment = out.raw(new byte[8]).toBytes();
    }

    public List<byte[]> seeds() {
        return Stream.of(0, FORGED, BALLOT)
                .map(flags -> new Encoder().tag(flags).raw(flags == BALLOT ? vote : segment).toBytes()).toList();
    }

    public boolean accepts(byte[] input) throws IOException {
        if (input.length == 0) {
            return false;
        }
        byte[] file = Arrays.copyOfRange(input, 1, input.length);
        boolean forged = (input[0] & FORGED) != 0;
        boolean ballot = (input[0] & BALLOT) != 0;
        if (forged && !ballot) {
            forgeChecksums(file);
        }
        Files.write(files.segments().resolve("raft-meta"), ballot ? file : vote);
        Files.write(open, ballot ? segment : file);
        byte[] kept;
        try {
            new LogRecovery(Disk.LOCAL, files, APPLIED, tornTails).run();
            kept = Files.readAllBytes(open);
            SegmentScan scan = new SegmentScan(kept, 0);
            assertThat(scan.nextIndex()).isGreaterThan(APPLIED);
            assertThat(scan.debris()).isEmpty();
            assertThat(scan.entries()).hasSize((int) scan.nextIndex());
        } catch (IOException | FormatException _) {
            return false;
        }
        assertThat(ballot ? segment : file).startsWith(kept);
        for (int at = HEADER_BYTES; at < kept.length; at += Integer.BYTES) {
            int start = at;
            Decoder record = new Decoder(kept, at);
            record.bytes();
            at = kept.length - record.rest().length;
            assertThat(ByteBuffer.wrap(kept).getInt(at)).isEqualTo(checksum(kept, start, at));
        }
        return true;
    }

    private static LogEntryProto entry(int index) {
        Entry entry = new Entry(index - 1, new Session(new Id(1, 2), 1), 0,
                List.of(new Entry.Command(1, 2, new byte[3])));
        return LogEntryProto.newBuilder().setTerm(1).setIndex(index)
                .setStateMachineLogEntry(
                        StateMachineLogEntryProto.newBuilder().setLogData(ByteString.copyFrom(entry.encode())))
                .build();
    }

    /** A checksum that starts with a zero stays as it is, so that there can be sound records beyond a bad one. */
    private static void forgeChecksums(byte[] file) {
        for (int at = HEADER_BYTES; at < file.length && file[at] > 0;) {
            int end = at + 1 + file[at];
            if (end + Integer.BYTES <= file.length && file[end] != 0) {
                ByteBuffer.wrap(file).putInt(end, checksum(file, at, end));
            }
            at = end + Integer.BYTES;
        }
    }

    private static int checksum(byte[] bytes, int start, int end) {
        CRC32C crc = new CRC32C();
        crc.update(bytes, start, end - start);
        return (int) crc.getValue();
    }
}
