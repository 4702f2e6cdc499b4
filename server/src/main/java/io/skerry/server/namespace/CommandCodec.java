package io.skerry.server.namespace;

import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import io.skerry.server.codec.FormatException;
import io.skerry.server.namespace.ShardCommand.AbandonStream;
import io.skerry.server.namespace.ShardCommand.AbortUpload;
import io.skerry.server.namespace.ShardCommand.BadPiece;
import io.skerry.server.namespace.ShardCommand.BeginRescan;
import io.skerry.server.namespace.ShardCommand.CompleteUpload;
import io.skerry.server.namespace.ShardCommand.CreateUpload;
import io.skerry.server.namespace.ShardCommand.DeleteBucket;
import io.skerry.server.namespace.ShardCommand.DeleteObjects;
import io.skerry.server.namespace.ShardCommand.Depart;
import io.skerry.server.namespace.ShardCommand.EndEpoch;
import io.skerry.server.namespace.ShardCommand.Expect;
import io.skerry.server.namespace.ShardCommand.Finding;
import io.skerry.server.namespace.ShardCommand.Found;
import io.skerry.server.namespace.ShardCommand.Freeze;
import io.skerry.server.namespace.ShardCommand.Leave;
import io.skerry.server.namespace.ShardCommand.MarkDamaged;
import io.skerry.server.namespace.ShardCommand.Mend;
import io.skerry.server.namespace.ShardCommand.Mending;
import io.skerry.server.namespace.ShardCommand.OpenBucket;
import io.skerry.server.namespace.ShardCommand.PartVersion;
import io.skerry.server.namespace.ShardCommand.Purge;
import io.skerry.server.namespace.ShardCommand.PutObject;
import io.skerry.server.namespace.ShardCommand.PutPart;
import io.skerry.server.namespace.ShardCommand.Reap;
import io.skerry.server.namespace.ShardCommand.Rescanned;
import io.skerry.server.namespace.ShardCommand.Scrubbed;
import io.skerry.server.namespace.ShardCommand.StageExtents;
import io.skerry.server.namespace.ShardCommand.TakeRows;
import io.skerry.server.namespace.ShardCommand.Throttle;

/** The form of shard commands in the log. A tag's meaning never changes: new behaviour takes a new tag. */
final class CommandCodec {
    private static final int REQUESTED = 27;

    private CommandCodec() {}

    static Encoder write(ShardCommand command, Encoder out) {
        return switch (command) {
            case Found(var cluster) -> out.tag(1).id(cluster);
            case OpenBucket(var generation, var spares, var scrub) -> out.tag(2).number(generation).number(spares)
                    .number(scrub);
            case DeleteBucket() -> out.tag(3);
            case Purge() -> out.tag(4);
            case BeginRescan(var generation) -> out.tag(5).number(generation);
            case PutObject(var key, var description, var draft, var precondition) -> out.tag(6).text(key)
                    .with(description, Description::write).with(draft, Draft::write)
                    .with(precondition, ValueCodec::writePrecondition);
            case DeleteObjects(var keys, var precondition) -> out.tag(7).texts(keys)
                    .with(precondition, ValueCodec::writePrecondition);
            case StageExtents(var stream, var node, var offset, var references) -> out.tag(8).id(stream).id(node)
                    .number(offset).list(references, Reference::write);
            case AbandonStream(var stream) -> out.tag(9).id(stream);
            case CreateUpload(var key, var metadata, var plan, var traits, var cannedAcl) -> out.tag(10).text(key)
                    .with(metadata, ValueCodec::writeMetadata).optional(plan, ValueCodec::writePlan)
                    .with(traits, Traits::write).optionalText(cannedAcl);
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
            case Rescanned(var generation, var findings, var next, var spares) -> out.tag(16).number(generation)
                    .list(findings, (each, to) -> to.id(each.chunk()).with(each.urgency(), Urgency::write))
                    .optional(next, (id, to) -> to.id(id)).number(spares);
            case Mend(var mendings) -> out.tag(17).list(mendings,
                    (each, to) -> to.id(each.chunk()).with(each.before(), Blob::write).with(each.after(), Blob::write)
                            .number(each.settledIn()).with(each.urgency(), Urgency::write));
            case MarkDamaged(var pieces) -> out.tag(18).list(pieces,
                    (each, to) -> to.id(each.chunk()).id(each.blob()).with(each.piece(), Blob.Placement::write));
            case Scrubbed(var scrub) -> out.tag(19).with(scrub, Scrub::write);
            case Leave(var move) -> out.tag(20).number(move);
            case Expect(var move) -> out.tag(21).number(move);
            case TakeRows(var move, var page) -> out.tag(22).number(move).with(page, RowPage::write);
            case Freeze(var move) -> out.tag(23).number(move);
            case Depart(var move) -> out.tag(24).number(move);
            case Throttle(var move, var rows) -> out.tag(25).number(move).number(rows);
            case ShardCommand.SetFileDefaults(var defaults) -> out.tag(26).with(defaults, FileCodec::writeDefaults);
            case ShardCommand.Requested(var request, var role, var inner) ->
                write(inner, out.tag(REQUESTED).with(request, Request::write).position(role));
            case ShardCommand.Recall(var request) -> out.tag(28).with(request, Request::write);
            case ShardCommand.Forget(var beforeMillis) -> out.tag(29).number(beforeMillis);
            case RestoreCommand restore -> RestoreCommand.write(restore, out);
            case ShardCommand.Condemn(var attempt) -> out.tag(112).number(attempt);
            case ShardCommand.Spare(var attempt) -> out.tag(113).number(attempt);
            case ShardCommand.Destroy(var attempt) -> out.tag(114).number(attempt);
            case ObjectCommand object -> ObjectCommands.write(object, out);
            case FileCommand<?> file -> FileCommands.write(file, out);
        };
    }

    static ShardCommand read(Decoder in) {
        return read(in.tag(), in);
    }

    /** A command within another, which can hold no third. */
    static <T extends ShardCommand> T readInner(Class<T> kind, Decoder in) {
        int tag = in.tag();
        ShardCommand command = tag == REQUESTED || tag == RestoreCommand.BEGIN ? null : read(tag, in);
        if (!kind.isInstance(command)) {
            throw new FormatException("The log holds shard command " + tag + " within another");
        }
        return kind.cast(command);
    }

    private static ShardCommand read(int tag, Decoder in) {
        return switch (tag) {
            case 1 -> new Found(in.id());
            case 2 -> new OpenBucket(in.number(), in.count(), in.number());
            case 3 -> new DeleteBucket();
            case 4 -> new Purge();
            case 5 -> new BeginRescan(in.number());
            case 6 -> new PutObject(in.text(), Description.read(in), Draft.read(in), ValueCodec.readPrecondition(in));
            case 7 -> new DeleteObjects(in.list(Decoder::text), ValueCodec.readPrecondition(in));
            case 8 -> new StageExtents(in.id(), in.id(), in.number(), in.list(Reference::read));
            case 9 -> new AbandonStream(in.id());
            case 10 -> new CreateUpload(in.text(), ValueCodec.readMetadata(in), in.optional(ValueCodec::readPlan),
                    Traits.read(in), in.optional(Decoder::text));
            case 11 -> new PutPart(in.text(), in.id(), in.count(), in.text(), in.optional(ValueCodec::readChecksum),
                    Draft.read(in));
            case 12 -> new CompleteUpload(in.text(), in.id(),
                    in.list(from -> new PartVersion(from.count(), from.number())), in.text(),
                    in.optional(ValueCodec::readChecksum), ValueCodec.readPrecondition(in));
            case 13 -> new AbortUpload(in.text(), in.id());
            case 14 -> new Reap(in.list(Decoder::number));
            case 15 -> new EndEpoch(in.number());
            case 16 -> new Rescanned(in.number(), in.list(from -> new Finding(from.id(), Urgency.read(from))),
                    in.optional(Decoder::id), in.count());
            case 17 -> new Mend(in.list(from -> new Mending(from.id(), Blob.read(from), Blob.read(from), from.number(),
                    Urgency.read(from))));
            case 18 -> new MarkDamaged(in.list(from -> new BadPiece(from.id(), from.id(), Blob.Placement.read(from))));
            case 19 -> new Scrubbed(Scrub.read(in));
            case 20 -> new Leave(in.number());
            case 21 -> new Expect(in.number());
            case 22 -> new TakeRows(in.number(), RowPage.read(in));
            case 23 -> new Freeze(in.number());
            case 24 -> new Depart(in.number());
            case 25 -> new Throttle(in.number(), in.count());
            case 26 -> new ShardCommand.SetFileDefaults(FileCodec.readDefaults(in));
            case REQUESTED -> new ShardCommand.Requested(Request.read(in), in.among(ShardCommand.Role.values()),
                    readInner(ShardCommand.OfLiveBucket.class, in));
            case 28 -> new ShardCommand.Recall(Request.read(in));
            case 29 -> new ShardCommand.Forget(in.number());
            case RestoreCommand.BEGIN, 97, 98, 99 -> RestoreCommand.read(tag, in);
            case 112 -> new ShardCommand.Condemn(in.number());
            case 113 -> new ShardCommand.Spare(in.number());
            case 114 -> new ShardCommand.Destroy(in.number());
            default -> tag < ObjectCommands.FIRST_TAG ? FileCommands.read(tag, in) : ObjectCommands.read(tag, in);
        };
    }

    static FormatException unknown(int tag) {
        return new FormatException(
                "The log holds shard command " + tag + ", which this build does not know: run a newer Skerry");
    }
}
