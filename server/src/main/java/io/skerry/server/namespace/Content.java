package io.skerry.server.namespace;

import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import io.skerry.server.codec.FormatException;
import io.skerry.server.codec.Id;
import org.jspecify.annotations.Nullable;

/** Where a body's bytes are, in the form that takes the fewest rows for its size. */
public sealed interface Content {
    record Empty() implements Content {}

    /** Sealed bytes in the row itself. */
    @SuppressWarnings("ArrayRecordComponent")
    record Inline(byte[] sealed) implements Content {}

    /** One slice, which needs no extent row. */
    record Single(Slice slice) implements Content {}

    /** The extents of a stream, which belongs to this content alone. */
    record Extents(Id stream) implements Content {}

    /** The spans, numbered from 1, of a completed upload. */
    record Parts(Id upload, int count) implements Content {}

    /** What must not be reaped while this is being read, if anything. */
    default @Nullable Id anchor() {
        return switch (this) {
            case Empty _ -> null;
            case Inline _ -> null;
            case Single(Slice slice) -> slice.chunk();
            case Extents(Id stream) -> stream;
            case Parts(Id upload, _) -> upload;
        };
    }

    static void write(Content content, Encoder out) {
        switch (content) {
            case Empty _ -> out.tag(0);
            case Inline(byte[] sealed) -> out.tag(1).bytes(sealed);
            case Single(Slice slice) -> slice.write(out.tag(2));
            case Extents(Id stream) -> out.tag(3).id(stream);
            case Parts(Id upload, int count) -> out.tag(4).id(upload).number(count);
        }
    }

    static Content read(Decoder in) {
        int form = in.tag();
        return switch (form) {
            case 0 -> new Empty();
            case 1 -> new Inline(in.bytes());
            case 2 -> new Single(Slice.read(in));
            case 3 -> new Extents(in.id());
            case 4 -> new Parts(in.id(), in.count());
            default -> throw new FormatException("A content has the unknown form " + form);
        };
    }
}
