package io.skerry.server.raft;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import io.skerry.server.disk.Disk;
import io.skerry.server.kv.Rows;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Properties;
import java.util.regex.Pattern;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.thirdparty.com.google.protobuf.InvalidProtocolBufferException;
import org.jspecify.annotations.Nullable;

/** Reads and writes the small files beside a log's segments, in Ratis's formats, before Ratis opens them. */
final class RatisFiles {
    private static final String BALLOT = "raft-meta";
    private static final String MEMBERS = "raft-meta.conf";
    private static final Pattern VOTE = Pattern.compile("(?:[0-9a-f]{32})?");

    /** A replica's term, and the Ratis id of whom it voted for in it, or "". */
    record Ballot(long term, String vote) {}

    private RatisFiles() {}

    static Ballot readBallot(Disk disk, Path dir) throws IOException {
        Path file = dir.resolve(BALLOT);
        byte[] content = disk.readIfExists(file);
        String text = content == null ? "" : new String(content, UTF_8);
        try {
            Properties fields = new Properties();
            fields.load(new StringReader(text));
            String vote = fields.getProperty("votedFor");
            if (vote != null && VOTE.matcher(vote).matches() && text.endsWith("\n")) {
                return new Ballot(Long.parseLong(fields.getProperty("term", "")), vote);
            }
        } catch (IllegalArgumentException _) {
            // Reported below.
        }
        throw damagedBallot(dir);
    }

    /** The file has no checksum, but its term was durable before any entry of that term was applied. */
    static void checkBallot(Disk disk, Path dir, Position applied) throws IOException {
        if (applied.index() >= 0 && readBallot(disk, dir).term() < applied.term()) {
            throw damagedBallot(dir);
        }
    }

    private static IOException damagedBallot(Path dir) {
        return new IOException(
                "The file " + dir.resolve(BALLOT) + ", which holds a term and a vote, is missing or damaged");
    }

    /** Writes, durably, a log of one entry. */
    static void startLog(Disk disk, Path dir, Ballot ballot, LogEntryProto entry) throws IOException {
        disk.createDirectories(dir);
        disk.writeAtomically(dir.resolve(BALLOT),
                ("term=" + ballot.term() + "\nvotedFor=" + ballot.vote() + "\n").getBytes(UTF_8));
        disk.writeAtomically(dir.resolve("log_" + entry.getIndex() + "-" + entry.getIndex()),
                SegmentScan.segmentOf(entry));
    }

    /** The members as of the last entry that the rows hold. */
    static Members membersOf(Rows rows) {
        byte[] entry = membersEntry(rows);
        try {
            LogEntryProto parsed = entry == null ? null : LogEntryProto.parseFrom(entry);
            return parsed == null ? Members.NONE : Members.of(parsed.getIndex(), parsed.getConfigurationEntry());
        } catch (InvalidProtocolBufferException e) {
            throw new StoreException(Refusal.DAMAGED, "The row of a group's members is damaged", e);
        }
    }

    static byte[] membersRow(LogEntryProto entry) {
        return new Encoder().tag(1).raw(entry.toByteArray()).toBytes();
    }

    /** Ratis goes on without its file of members if it cannot write or read it. The log holds any later than these. */
    static void restoreMembers(Disk disk, Path dir, Rows rows) throws IOException {
        byte[] entry = membersEntry(rows);
        if (entry != null && !Arrays.equals(entry, disk.readIfExists(dir.resolve(MEMBERS)))) {
            disk.writeAtomically(dir.resolve(MEMBERS), entry);
        }
    }

    private static byte @Nullable [] membersEntry(Rows rows) {
        byte[] row = rows.get(GroupKeys.MEMBERS);
        return row == null ? null : new Decoder(row).version("row of a group's members", 1).rest();
    }
}
