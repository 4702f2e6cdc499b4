package io.skerry.server.namespace;

import static java.util.Objects.requireNonNull;

import io.skerry.api.Precondition;
import io.skerry.api.setting.StorageClass;
import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import java.util.Objects;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Takes the steps that a {@link LifecycleScan} has found to be due. */
public final class Aging {
    /** Sent by position, so new kinds go last. */
    public enum Kind {
        EXPIRE_CURRENT,
        REMOVE_NONCURRENT,
        REMOVE_LONE_MARKER,
        TRANSITION
    }

    /** What is due for one version. Nothing is seen of a delete marker. */
    public record Step(Kind kind, String key, VersionId version, @Nullable Seen seen) {
        void write(Encoder out) {
            out.position(kind).text(key).with(version, VersionId::write)
                    .optional(seen, Seen::write);
        }

        static Step read(Decoder in) {
            return new Step(in.among(Kind.values()), in.text(), VersionId.read(in), in.optional(Seen::read));
        }
    }

    private Aging() {}

    static void expire(Edit edit, Step step) {
        KeyVersion version = stillAsSeen(edit, step);
        if (version == null) {
            return;
        }
        StoredObject object = version.object();
        Versions versions = new Versions(edit, step.key());
        if (step.kind() == Kind.EXPIRE_CURRENT && version.isInTree()) {
            // Under object lock this only adds a marker, since versioning is then enabled for good.
            versions.deleteCurrent(Precondition.NONE);
        } else if (step.kind() == Kind.REMOVE_NONCURRENT && !version.latest()
                && (object == null || !Locking.holds(object.traits(), edit.instant()))) {
            versions.remove(version);
        } else if (step.kind() == Kind.REMOVE_LONE_MARKER && version.latest() && object == null
                && new History(edit.view, step.key()).newestBefore(version.version().serial()) == null) {
            versions.remove(version);
        }
    }

    /** Repair does the moving. The class shows once all of the version's chunks wait for that. */
    static OptionalLong transition(Edit edit, Step step, long offset) {
        KeyVersion version = stillAsSeen(edit, step);
        StoredObject object = version == null ? null : version.object();
        if (version == null || object == null) {
            return OptionalLong.empty();
        }
        long reached = object.content() instanceof Content.Inline ? object.size() : offset;
        if (reached < object.size()) {
            for (Located run : new ContentMap(edit.view).locate(object.content(), offset, object.size() - offset,
                    ShardCommand.MAX_REFERENCES)) {
                if (run instanceof Located.Stored stored) {
                    new Repairs(edit).chill(stored.slice().chunk());
                }
                reached += run.length();
            }
        }
        if (reached < object.size()) {
            return OptionalLong.of(reached);
        }
        edit.save(version.number(), requireNonNull(version.inode())
                .withTraits(object.traits().withStorageClass(StorageClass.STANDARD_IA)));
        return OptionalLong.empty();
    }

    private static @Nullable KeyVersion stillAsSeen(Edit edit, Step step) {
        KeyVersion version = new History(edit.view, step.key()).find(step.version());
        return version != null && Objects.equals(version.seen(), step.seen()) ? version : null;
    }
}
