package io.skerry.server.namespace;

import io.skerry.api.file.Change;
import io.skerry.api.file.FileInfo;
import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import org.jspecify.annotations.Nullable;

/**
 * How far a command on a file's content got. None does unbounded work, so its proposer may have to go on.
 *
 * @param next what the proposer must do before it sends the rest, or null if nothing is left
 * @param doneTo the offset below which all of the command's patches were applied
 */
public record Progress(@Nullable Step next, long doneTo, Change file) {
    /** Sent by position, so new steps go last. */
    public enum Step {
        NOTHING,
        /** {@link FileCommand.Replace} the content by equal bytes in a form that can be changed in place. */
        RESHAPE
    }

    static Progress done(FileInfo before, FileInfo after) {
        return new Progress(null, Long.MAX_VALUE, new Change(before, after));
    }

    static Progress needing(Step step, long doneTo, FileInfo unchanged) {
        return new Progress(step, doneTo, new Change(unchanged, unchanged));
    }

    void write(Encoder out) {
        out.optional(next, (value, to) -> to.position(value)).number(doneTo).with(file, FileCodec::writeChange);
    }

    static Progress read(Decoder in) {
        return new Progress(in.optional(from -> from.among(Step.values())), in.number(), FileCodec.readChange(in));
    }
}
