package io.skerry.server.namespace;

import static java.util.Objects.requireNonNull;

import io.skerry.api.Deleted;
import io.skerry.api.ObjectInfo;
import io.skerry.api.ObjectMetadata;
import io.skerry.api.PartInfo;
import io.skerry.api.UploadInfo;
import io.skerry.api.file.Change;
import io.skerry.api.file.Linked;
import io.skerry.api.file.Renamed;
import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import io.skerry.server.codec.Id;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/**
 * What a bucket remembers of a {@link Request}.
 *
 * @param result of one that is done, unless its call has none
 */
public record Receipt(State state, @Nullable Object result) {
    private static final int FORMAT = 1;
    private static final String NO_KEY = "";

    /** Stored by position, so new states go last. */
    public enum State {
        /** It was recalled before any of it was applied, and none will be. */
        VOID,
        /** Some of its commands were applied, and more may be. */
        BEGUN,
        /** No more of it will be applied, and how much was is not known. */
        CUT_SHORT,
        DONE
    }

    static Receipt of(State state) {
        return new Receipt(state, null);
    }

    /** The receipt for the last command of a request, or null if its result says that more must follow. */
    static @Nullable Receipt after(ShardCommand command, byte[] outcome, Edit edit) {
        return switch (command) {
            case ShardCommand.PutObject(_, var described, var draft, _) -> {
                Version version = Version.in(outcome);
                yield done(new ObjectInfo(NO_KEY, draft.size(), described.etag(), timeOf(edit), ObjectMetadata.EMPTY,
                        described.checksum(), 0,
                        described.traits().summary(version == null ? null : version.name(edit.now))));
            }
            case ShardCommand.CompleteUpload complete -> done(
                    requireNonNull(edit.view.object(complete.key())).info(complete.key(), outcome.length > 0));
            case ObjectCommand.Append append -> done(
                    ObjectCommand.Append.resultIn(outcome).info(append.key(), false));
            case ObjectCommand.Delete _ -> done(ObjectCommand.Delete.resultIn(outcome));
            case ShardCommand.CreateUpload create -> done(
                    UploadRow.of(create, Id.of(outcome), edit.now).info());
            case ShardCommand.PutPart part -> done(
                    new PartInfo(part.number(), part.draft().size(), part.etag(), timeOf(edit), part.checksum(),
                            edit.view.upload(part.key(), part.upload()).traits().encryption()));
            case FileCommand<?> file -> {
                Object result = file.readResult(new Decoder(outcome));
                if (result instanceof Progress progress) {
                    yield progress.next() == null ? done(progress.file()) : null;
                }
                yield done(result);
            }
            default -> of(State.DONE);
        };
    }

    void write(Encoder out) {
        out.tag(FORMAT).position(state);
        switch (result) {
            case ObjectInfo object -> out.tag(1).with(object, PageCodec::writeObject);
            case UploadInfo upload -> out.tag(2).with(upload, PageCodec::writeUpload);
            case PartInfo part -> out.tag(3).number(part.number()).number(part.size()).text(part.etag())
                    .fixed(ChronoUnit.NANOS.between(Instant.EPOCH, part.modified()))
                    .optional(part.checksum(), ValueCodec::writeChecksum)
                    .with(part.encryption(), SettingCodec::writeEncryption);
            case Change change -> out.tag(4).with(change, FileCodec::writeChange);
            case Linked linked -> out.tag(5).with(linked, FileCodec::writeLinked);
            case Renamed renamed -> out.tag(6).with(renamed.from(), FileCodec::writeChange).with(renamed.to(),
                    FileCodec::writeChange);
            case Deleted deleted -> out.tag(7).with(deleted, ObjectCommands::writeDeleted);
            case null, default -> out.tag(0);
        }
    }

    public static Receipt read(Decoder in) {
        State state = in.version("receipt", FORMAT).among(State.values());
        return switch (in.tag()) {
            case 1 -> done(PageCodec.readObject(in));
            case 2 -> done(PageCodec.readUpload(in));
            case 3 -> done(new PartInfo(in.count(), in.number(), in.text(), Instant.ofEpochSecond(0, in.fixed()),
                    in.optional(ValueCodec::readChecksum), SettingCodec.readEncryption(in)));
            case 4 -> done(FileCodec.readChange(in));
            case 5 -> done(FileCodec.readLinked(in));
            case 6 -> done(new Renamed(FileCodec.readChange(in), FileCodec.readChange(in)));
            case 7 -> done(ObjectCommands.readDeleted(in));
            default -> of(state);
        };
    }

    private static Receipt done(@Nullable Object result) {
        return new Receipt(State.DONE, result);
    }

    private static Instant timeOf(Edit edit) {
        return Instant.ofEpochSecond(0, edit.now);
    }
}
