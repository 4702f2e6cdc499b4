package io.skerry.server.namespace;

import io.skerry.api.Deleted;
import io.skerry.api.Deletion;
import io.skerry.api.DeletionOutcome;
import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.api.setting.Versioning;
import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import io.skerry.server.namespace.ObjectCommand.Append;
import io.skerry.server.namespace.ObjectCommand.Delete;
import io.skerry.server.namespace.ObjectCommand.DeleteEach;
import io.skerry.server.namespace.ObjectCommand.Expire;
import io.skerry.server.namespace.ObjectCommand.Rename;
import io.skerry.server.namespace.ObjectCommand.SetLock;
import io.skerry.server.namespace.ObjectCommand.SetQuota;
import io.skerry.server.namespace.ObjectCommand.SetTraits;
import io.skerry.server.namespace.ObjectCommand.SetVersioning;
import io.skerry.server.namespace.ObjectCommand.Transition;

/** Applies object commands, and knows their form in the log. A tag's meaning never changes. */
final class ObjectCommands {
    static final int FIRST_TAG = 64;

    private ObjectCommands() {}

    static byte[] apply(ObjectCommand command, Edit edit) {
        Encoder result = new Encoder(16);
        switch (command) {
            case SetVersioning(var versioning) -> {
                requireState(edit.bucket.lock == null || versioning == Versioning.ENABLED,
                        "Versioning cannot be suspended in a bucket with object lock");
                edit.bucket.versioning = versioning;
            }
            case SetLock(var lock) -> {
                requireState(edit.bucket.versioning == Versioning.ENABLED, "Object lock needs versioning enabled");
                edit.bucket.lock = lock;
            }
            case SetQuota(var quota) -> edit.bucket.quota = quota;
            case Delete(var deletion) -> writeDeleted(new Versions(edit, deletion.key()).delete(deletion), result);
            case DeleteEach(var deletions) -> result.list(deletions, (each, out) -> tryToDelete(edit, each, out));
            case SetTraits set -> new Amending(edit).setTraits(set);
            case Rename rename -> new Amending(edit).rename(rename);
            case Append append -> new Amending(edit).append(append).write(result);
            case Expire(var steps) -> steps.forEach(step -> Aging.expire(edit, step));
            case Transition(var step, var offset) -> Aging.transition(edit, step, offset).ifPresent(result::number);
        }
        return result.toBytes();
    }

    static Encoder write(ObjectCommand command, Encoder out) {
        return switch (command) {
            case SetVersioning(var versioning) -> out.tag(64).named(versioning);
            case SetLock(var lock) -> out.tag(65).with(lock, SettingCodec::writeLock);
            case SetQuota(var quota) -> out.tag(66).with(quota, SettingCodec::writeQuota);
            case Delete(var deletion) -> out.tag(67).with(deletion, ObjectCommands::writeDeletion);
            case DeleteEach(var deletions) -> out.tag(68).list(deletions, ObjectCommands::writeDeletion);
            case SetTraits(var key, var version, var seen, var traits, var bypass) -> out.tag(69).text(key)
                    .optional(version, VersionId::write).with(seen, Seen::write).with(traits, Traits::write)
                    .flag(bypass);
            case Rename(var from, var to, var source, var ofSource, var ofTarget, var token) -> out.tag(70).text(from)
                    .text(to).optional(source, Seen::write).with(ofSource, ValueCodec::writePrecondition)
                    .with(ofTarget, ValueCodec::writePrecondition).optional(token, FileCodec::writeLong);
            case Append(var key, var inode, var offset, var etag, var draft) -> out.tag(71).text(key).number(inode)
                    .number(offset).text(etag).with(draft, Draft::write);
            case Expire(var steps) -> out.tag(72).list(steps, Aging.Step::write);
            case Transition(var step, var offset) -> out.tag(73).with(step, Aging.Step::write).number(offset);
        };
    }

    static ObjectCommand read(int tag, Decoder in) {
        return switch (tag) {
            case 64 -> new SetVersioning(SettingCodec.readVersioning(in));
            case 65 -> new SetLock(SettingCodec.readLock(in));
            case 66 -> new SetQuota(SettingCodec.readQuota(in));
            case 67 -> new Delete(readDeletion(in));
            case 68 -> new DeleteEach(in.list(ObjectCommands::readDeletion));
            case 69 -> new SetTraits(in.text(), in.optional(VersionId::read), Seen.read(in), Traits.read(in),
                    in.flag());
            case 70 -> new Rename(in.text(), in.text(), in.optional(Seen::read), ValueCodec.readPrecondition(in),
                    ValueCodec.readPrecondition(in), in.optional(Decoder::fixed));
            case 71 -> new Append(in.text(), in.number(), in.number(), in.text(), Draft.read(in));
            case 72 -> new Expire(in.list(Aging.Step::read));
            case 73 -> new Transition(Aging.Step.read(in), in.number());
            default -> throw CommandCodec.unknown(tag);
        };
    }

    static void writeDeleted(Deleted deleted, Encoder out) {
        out.optionalText(deleted.version()).flag(deleted.marker());
    }

    static Deleted readDeleted(Decoder in) {
        return new Deleted(in.optional(Decoder::text), in.flag());
    }

    static DeletionOutcome readOutcome(Decoder in) {
        return in.flag()
                ? new DeletionOutcome(readDeleted(in), null)
                : new DeletionOutcome(null, new StoreException(in.named(Refusal.class), in.text()));
    }

    private static void tryToDelete(Edit edit, Deletion deletion, Encoder out) {
        try {
            Deleted deleted = new Versions(edit, deletion.key()).delete(deletion);
            writeDeleted(deleted, out.flag(true));
        } catch (StoreException e) {
            if (e.refusal() != Refusal.LOCKED && e.refusal() != Refusal.PRECONDITION_FAILED) {
                throw e;
            }
            out.flag(false).named(e.refusal()).text(String.valueOf(e.getMessage()));
        }
    }

    private static void writeDeletion(Deletion deletion, Encoder out) {
        out.text(deletion.key()).optionalText(deletion.version())
                .with(deletion.precondition(), ValueCodec::writePrecondition).flag(deletion.bypassGovernance());
    }

    private static Deletion readDeletion(Decoder in) {
        return new Deletion(in.text(), in.optional(Decoder::text), ValueCodec.readPrecondition(in), in.flag());
    }

    private static void requireState(boolean holds, String rule) {
        if (!holds) {
            throw new StoreException(Refusal.INVALID_BUCKET_STATE, rule);
        }
    }
}
