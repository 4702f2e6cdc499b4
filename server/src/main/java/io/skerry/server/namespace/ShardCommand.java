package io.skerry.server.namespace;

import io.skerry.api.Checksum;
import io.skerry.api.ChecksumPlan;
import io.skerry.api.ObjectMetadata;
import io.skerry.api.Precondition;
import io.skerry.server.codec.Encoder;
import io.skerry.server.codec.Id;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A change to the bucket whose id is the command's scope. Each does a bounded amount of work. */
public sealed interface ShardCommand {
    /** The most references that one command may carry. */
    int MAX_REFERENCES = 512;
    /** The most keys that one command may delete. */
    int MAX_KEYS = 50;
    /** The most path components that those keys may have together. */
    int MAX_COMPONENTS = 2048;

    /** In scope 0: makes the shard this cluster's, so that a lost one is never mistaken for an empty one. */
    record Found(Id cluster) implements ShardCommand {}

    /** Creates the bucket, unless it was ever created. */
    record OpenBucket() implements ShardCommand {}

    /** Turns a bucket without objects into a permanent tombstone. */
    record DeleteBucket() implements ShardCommand {}

    /** Removes some of a deleted bucket's rows. Returns what to pass next time: nothing at first and at the end. */
    @SuppressWarnings("ArrayRecordComponent")
    record PurgeRows(byte[] from) implements ShardCommand {}

    /** Notes that a deleted bucket's rows and pieces are gone. */
    record MarkPurged() implements ShardCommand {}

    record PutObject(String key, Description description, Draft draft, Precondition precondition)
            implements
                ShardCommand {}

    record DeleteObjects(List<String> keys, Precondition precondition) implements ShardCommand {}

    /** Commits the next references of a long body, ahead of the command that publishes it. */
    record StageExtents(Id stream, Id node, long offset, List<Reference> references) implements ShardCommand {}

    record AbandonStream(Id stream) implements ShardCommand {}

    /** Returns the upload's id. */
    record CreateUpload(String key, ObjectMetadata metadata, @Nullable ChecksumPlan plan) implements ShardCommand {}

    record PutPart(String key, Id upload, int number, String etag, @Nullable Checksum checksum, Draft draft)
            implements
                ShardCommand {}

    /** The proposer worked out the ETag and checksum from exactly these versions of the parts. */
    record CompleteUpload(String key, Id upload, List<PartVersion> parts, String etag, @Nullable Checksum checksum,
            Precondition precondition) implements ShardCommand {}

    record PartVersion(int number, long serial) {}

    record AbortUpload(String key, Id upload) implements ShardCommand {}

    /** Works on these places of the garbage queue. */
    record Reap(List<Long> numbers) implements ShardCommand {}

    /** Moves to the next epoch, if the bucket is still in this one. */
    record EndEpoch(long epoch) implements ShardCommand {}

    /** The path components, references, parts and garbage rows that it may touch. Each stands for a few rows. */
    default int weight() {
        return switch (this) {
            case PutObject put -> components(put.key()) + put.draft().tail().size();
            case DeleteObjects delete -> delete.keys().stream().mapToInt(ShardCommand::components).sum();
            case StageExtents stage -> stage.references().size();
            case PutPart part -> 1 + part.draft().tail().size();
            case CompleteUpload complete -> components(complete.key()) + complete.parts().size();
            case Reap _ -> Reaping.ROWS_PER_COMMAND;
            case PurgeRows _ -> Reaping.ROWS_PER_COMMAND;
            default -> 1;
        };
    }

    /** How many names lie on the way down a key. */
    static int components(String key) {
        int count = key.endsWith("/") ? 0 : 1;
        for (int at = key.indexOf('/'); at >= 0; at = key.indexOf('/', at + 1)) {
            count++;
        }
        return count;
    }

    /** Encodes the command with the time, in nanoseconds since 1970, that it is to record. */
    default byte[] encode(long now) {
        return CommandCodec.write(this, new Encoder(256).fixed(now)).toBytes();
    }
}
