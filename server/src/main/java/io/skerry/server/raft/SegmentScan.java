package io.skerry.server.raft;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.skerry.server.codec.Crc;
import io.skerry.server.codec.Encoder;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.thirdparty.com.google.protobuf.CodedInputStream;
import org.apache.ratis.thirdparty.com.google.protobuf.WireFormat;
import org.jspecify.annotations.Nullable;

/**
 * Finds how much of a segment is intact. A segment is a header, then records (varint length, protobuf entry, CRC32C
 * of both), then preallocated zeros.
 */
final class SegmentScan {
    private static final byte[] HEADER = "RaftLog1".getBytes(US_ASCII);
    private static final int TERM_TAG = LogEntryProto.TERM_FIELD_NUMBER << 3 | WireFormat.WIRETYPE_VARINT;
    private static final int INDEX_TAG = LogEntryProto.INDEX_FIELD_NUMBER << 3 | WireFormat.WIRETYPE_VARINT;
    private static final int MAX_LENGTH_BYTES = 3;

    private final byte[] bytes;
    private int intactBytes;
    private long nextIndex;

    /** Where a record's entry starts and ends, and its index. */
    private record Found(int start, int end, long index) {
        int recordEnd() {
            return end + Integer.BYTES;
        }
    }

    SegmentScan(byte[] bytes, long firstIndex) {
        this.bytes = bytes;
        nextIndex = firstIndex;
        if (bytes.length < HEADER.length || !Arrays.equals(bytes, 0, HEADER.length, HEADER, 0, HEADER.length)) {
            return;
        }
        intactBytes = HEADER.length;
        for (Found found; (found = recordAt(intactBytes, nextIndex)) != null; nextIndex++) {
            intactBytes = found.recordEnd();
        }
    }

    /** A whole segment of one entry. */
    static byte[] segmentOf(LogEntryProto entry) {
        byte[] record = new Encoder().bytes(entry.toByteArray()).toBytes();
        return ByteBuffer.allocate(HEADER.length + record.length + Integer.BYTES).put(HEADER).put(record)
                .putInt((int) Crc.of(record, 0, record.length)).array();
    }

    /** The length of the header and the unbroken run of entries after it. */
    int intactBytes() {
        return intactBytes;
    }

    ByteBuffer intact() {
        return ByteBuffer.wrap(bytes, 0, intactBytes);
    }

    /** The index of the first entry that is damaged or absent. */
    long nextIndex() {
        return nextIndex;
    }

    /** Those of the intact part. */
    List<LogEntryProto> entries() throws IOException {
        List<LogEntryProto> entries = new ArrayList<>();
        for (int at = HEADER.length; at < intactBytes;) {
            CodedInputStream in = CodedInputStream.newInstance(bytes, at, intactBytes - at);
            entries.add(LogEntryProto.parseFrom(in.readByteArray()));
            at += in.getTotalBytesRead() + Integer.BYTES;
        }
        return entries;
    }

    /** What follows the intact part, less trailing zeros. Empty in a sound segment. */
    byte[] debris() {
        int end = bytes.length;
        while (end > intactBytes && bytes[end - 1] == 0) {
            end--;
        }
        return Arrays.copyOfRange(bytes, intactBytes, end);
    }

    /** The highest index that an entry beyond the damage knows to be committed, or -1. */
    long committedBeyondDamage() throws IOException {
        long committed = -1;
        // The damage may be in a length, so any byte may start the next record.
        for (int at = intactBytes; at < bytes.length;) {
            Found found = recordAt(at, nextIndex + bytes.length);
            if (found == null) {
                at++;
                continue;
            }
            LogEntryProto entry = LogEntryProto.parser().parseFrom(bytes, found.start(), found.end() - found.start());
            if (entry.hasStateMachineLogEntry()) {
                byte[] content = entry.getStateMachineLogEntry().getLogData().toByteArray();
                committed = Math.max(committed, Entry.decode(content).committed());
            }
            at = found.recordEnd();
        }
        return committed;
    }

    /** The record that starts here, if it is whole and its index is from {@link #nextIndex} to the highest given. */
    private @Nullable Found recordAt(int at, long highestIndex) {
        int start = at;
        int length = 0;
        do {
            if (start == bytes.length || start - at == MAX_LENGTH_BYTES) {
                return null;
            }
            length |= (bytes[start] & 0x7F) << (7 * (start - at));
        } while (bytes[start++] < 0);
        if (length == 0 || length > bytes.length - start - Integer.BYTES || bytes[start] != TERM_TAG) {
            return null;
        }
        Found found = new Found(start, start + length, indexOf(start, length));
        if (found.index() < nextIndex || found.index() > highestIndex) {
            return null;
        }
        return (int) Crc.of(bytes, at, found.end() - at) == ByteBuffer.wrap(bytes).getInt(found.end()) ? found : null;
    }

    /** An entry starts with its term and then its index, which is left out if 0. Anything else gives -1. */
    private long indexOf(int start, int length) {
        try {
            CodedInputStream in = CodedInputStream.newInstance(bytes, start, length);
            in.skipField(in.readTag());
            return in.readTag() == INDEX_TAG ? in.readUInt64() : 0;
        } catch (IOException e) {
            return -1;
        }
    }
}
