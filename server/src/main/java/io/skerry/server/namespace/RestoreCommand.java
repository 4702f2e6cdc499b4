package io.skerry.server.namespace;

import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import java.util.List;

/** The steps that rebuild a bucket from a backup. Each may be repeated, and does nothing once the bucket is live. */
public sealed interface RestoreCommand extends ShardCommand.OfRestore {
    /** The tag of {@link Begin}. */
    int BEGIN = 96;

    /** Makes the bucket's row from the saved one, with what belongs to this cluster as a new bucket has it. */
    record Begin(BucketRow saved, ShardCommand.OpenBucket here) implements RestoreCommand {}

    /** Adds rows. A chunk waits for its blob in the repair queue's lane for those that cannot be read. */
    record PutRows(List<SavedRow> rows) implements RestoreCommand {}

    record PlaceBlobs(List<Reference> blobs) implements RestoreCommand {}

    /** Makes the bucket live, unless a chunk still waits. */
    record Finish() implements RestoreCommand {}

    static Encoder write(RestoreCommand command, Encoder out) {
        return switch (command) {
            case Begin(var saved, var here) -> CommandCodec.write(here, out.tag(BEGIN).with(saved, BucketRow::write));
            case PutRows(var rows) -> out.tag(97).list(rows, SavedRow::write);
            case PlaceBlobs(var blobs) -> out.tag(98).list(blobs, Reference::write);
            case Finish() -> out.tag(99);
        };
    }

    static RestoreCommand read(int tag, Decoder in) {
        return switch (tag) {
            case BEGIN -> new Begin(BucketRow.read(in), CommandCodec.readInner(ShardCommand.OpenBucket.class, in));
            case 97 -> new PutRows(in.list(SavedRow::read));
            case 98 -> new PlaceBlobs(in.list(Reference::read));
            case 99 -> new Finish();
            default -> throw CommandCodec.unknown(tag);
        };
    }
}
