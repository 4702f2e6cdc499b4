package io.skerry.server.namespace;

import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import io.skerry.server.codec.FormatException;
import io.skerry.server.namespace.ShardCommand.AbandonStream;
import io.skerry.server.namespace.ShardCommand.AbortUpload;
import io.skerry.server.namespace.ShardCommand.CompleteUpload;
import io.skerry.server.namespace.ShardCommand.CreateUpload;
import io.skerry.server.namespace.ShardCommand.DeleteBucket;
import io.skerry.server.namespace.ShardCommand.DeleteObjects;
import io.skerry.server.namespace.ShardCommand.EndEpoch;
import io.skerry.server.namespace.ShardCommand.Found;
import io.skerry.server.namespace.ShardCommand.MarkPurged;
import io.skerry.server.namespace.ShardCommand.OpenBucket;
import io.skerry.server.namespace.ShardCommand.PartVersion;
import io.skerry.server.namespace.ShardCommand.PurgeRows;
import io.skerry.server.namespace.ShardCommand.PutObject;
import io.skerry.server.namespace.ShardCommand.PutPart;
import io.skerry.server.namespace.ShardCommand.Reap;
import io.skerry.server.namespace.ShardCommand.StageExtents;

/** The form of shard commands in the log. A tag's meaning never changes: new behaviour takes a new tag. */
final class CommandCodec {
    private CommandCodec() {}

    static Encoder write(ShardCommand command, Encoder out) {
        return switch (command) {
            case Found(var cluster) -> out.tag(1).id(cluster);
            case OpenBucket() -> out.tag(2);
            case DeleteBucket() -> out.tag(3);
            case PurgeRows(var from) -> out.tag(4).bytes(from);
            case MarkPurged() -> out.tag(5);
            case PutObject(var key, var description, var draft, var precondition) -> out.tag(6).text(key)
                    .with(description, Description::write).with(draft, Draft::write)
                    .with(precondition, ValueCodec::writePrecondition);
            case DeleteObjects(var keys, var precondition) -> out.tag(7).list(keys, (key, to) -> to.text(key))
                    .with(precondition, ValueCodec::writePrecondition);
            case StageExtents(var stream, var node, var offset, var references) -> out.tag(8).id(stream).id(node)
                    .number(offset).list(references, Reference::write);
            case AbandonStream(var stream) -> out.tag(9).id(stream);
            case CreateUpload(var key, var metadata, var plan) -> out.tag(10).text(key)
                    .with(metadata, ValueCodec::writeMetadata).optional(plan, ValueCodec::writePlan);
            case PutPart(var key, var upload, var number, var etag, var checksum, var draft) -> out.tag(11).text(key)
                    .id(upload).number(number).text(etag).optional(checksum, ValueCodec::writeChecksum)
                    .with(draft, Draft::write);
            case CompleteUpload(var key, var upload, var parts, var etag, var checksum, var precondition) -> out
                    .tag(12).text(key).id(upload)
                    .list(parts, (part, to) -> to.number(part.number()).number(part.serial()))
                    .text(etag).optional(checksum, ValueCodec::writeChecksum)
                    .with(precondition, ValueCodec::writePrecondition);
            case AbortUpload(var key, var upload) -> out.tag(13).text(key).id(upload);
            case Reap(var numbers) -> out.tag(14).list(numbers, (number, to) -> to.number(number));
            case EndEpoch(var epoch) -> out.tag(15).number(epoch);
        };
    }

    static ShardCommand read(Decoder in) {
        int tag = in.tag();
        return switch (tag) {
            case 1 -> new Found(in.id());
            case 2 -> new OpenBucket();
            case 3 -> new DeleteBucket();
            case 4 -> new PurgeRows(in.bytes());
            case 5 -> new MarkPurged();
            case 6 -> new PutObject(in.text(), Description.read(in), Draft.read(in), ValueCodec.readPrecondition(in));
            case 7 -> new DeleteObjects(in.list(Decoder::text), ValueCodec.readPrecondition(in));
            case 8 -> new StageExtents(in.id(), in.id(), in.number(), in.list(Reference::read));
            case 9 -> new AbandonStream(in.id());
            case 10 -> new CreateUpload(in.text(), ValueCodec.readMetadata(in), in.optional(ValueCodec::readPlan));
            case 11 -> new PutPart(in.text(), in.id(), in.count(), in.text(), in.optional(ValueCodec::readChecksum),
                    Draft.read(in));
            case 12 -> new CompleteUpload(in.text(), in.id(),
                    in.list(from -> new PartVersion(from.count(), from.number())), in.text(),
                    in.optional(ValueCodec::readChecksum), ValueCodec.readPrecondition(in));
            case 13 -> new AbortUpload(in.text(), in.id());
            case 14 -> new Reap(in.list(Decoder::number));
            case 15 -> new EndEpoch(in.number());
            default -> throw new FormatException(
                    "The log holds shard command " + tag + ", which this build does not know: run a newer Skerry");
        };
    }
}
