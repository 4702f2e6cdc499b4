package io.skerry.server.namespace;

import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import io.skerry.server.codec.Id;
import org.jspecify.annotations.Nullable;

/**
 * Something that nothing leads to any more, waiting for the reaper.
 *
 * @param id of the chunk, stream, upload or file
 * @param blob for {@link Kind#BLOB}
 */
public record Garbage(long number, long queued, Kind kind, Id id, @Nullable Blob blob) {
    private static final int FORMAT = 1;

    /** Stored by position, so new kinds go last. */
    public enum Kind {
        /** A chunk whose count reached 0. */
        CHUNK,
        /** A sealing of a chunk that has another. */
        BLOB,
        EXTENTS,
        /** The parts of an upload that no object took. */
        PARTS,
        SPANS,
        /** A file without links. */
        FILE,
        /** The extents that a truncation left beyond a file's size. */
        TAIL,
        /** The extended attributes of an inode that is gone. */
        XATTRS,
        /** The bytes that writes to a file have left unused in its chunks. Reaping it only ticks it off. */
        FRAGMENTS
    }

    /** What pins a file. */
    public static Id idOfFile(long bucket, long inode) {
        return new Id(bucket, inode);
    }

    /** For rows that no open or reader needs. No bucket has the id 0, so nothing pins it. */
    static Id idOfRemains(long inode) {
        return new Id(0, inode);
    }

    void write(Encoder out) {
        out.tag(FORMAT).number(number).fixed(queued).position(kind).id(id).optional(blob, Blob::write);
    }

    static Garbage read(Decoder in) {
        in.version("garbage row", FORMAT);
        return new Garbage(in.number(), in.fixed(), in.among(Kind.values()), in.id(), in.optional(Blob::read));
    }
}
