package io.skerry.server.namespace;

import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import io.skerry.server.codec.FormatException;
import org.jspecify.annotations.Nullable;

/** A file or a directory. Its number is never reused. */
sealed interface Inode {
    long ROOT = 1;
    int FORMAT = 1;

    /** What S3 sees here, if anything. */
    @Nullable
    StoredObject object();

    record File(Attributes attributes, StoredObject object) implements Inode {}

    /** With an object it is marked: it is then the object {@code name/}, and stays when empty. */
    record Directory(Attributes attributes, long parent, long entries, @Nullable StoredObject object)
            implements
                Inode {
        Directory withEntries(long count, long now) {
            return new Directory(attributes.modifiedAt(now), parent, count, object);
        }

        Directory withObject(@Nullable StoredObject mark, long now) {
            return new Directory(attributes.modifiedAt(now), parent, entries, mark);
        }
    }

    static void write(Inode inode, Encoder out) {
        out.tag(FORMAT);
        switch (inode) {
            case File file -> out.tag('f').with(file.attributes(), Attributes::write)
                    .with(file.object(), StoredObject::write);
            case Directory directory -> out.tag('d').with(directory.attributes(), Attributes::write)
                    .number(directory.parent()).number(directory.entries())
                    .optional(directory.object(), StoredObject::write);
        }
    }

    static Inode read(Decoder in) {
        int type = in.version("inode row", FORMAT).tag();
        return switch (type) {
            case 'f' -> new File(Attributes.read(in), StoredObject.read(in));
            case 'd' -> new Directory(Attributes.read(in), in.number(), in.number(), in.optional(StoredObject::read));
            default -> throw new FormatException("An inode has the unknown type " + type);
        };
    }
}
