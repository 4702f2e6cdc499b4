package io.skerry.server.namespace;

import io.skerry.api.file.Change;
import io.skerry.api.file.FileDefaults;
import io.skerry.api.file.FileInfo;
import io.skerry.api.file.FileType;
import io.skerry.api.file.Linked;
import io.skerry.api.file.NewAttributes;
import io.skerry.api.file.User;
import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import io.skerry.server.codec.FormatException;
import java.util.List;

/** Writes and reads the value types of the file interface. */
final class FileCodec {
    /** The stored letters, which are those of {@code find -type}. */
    private static final String LETTERS = "fdlpscb";
    private static final List<FileType> TYPES = List.of(FileType.REGULAR, FileType.DIRECTORY, FileType.SYMLINK,
            FileType.FIFO, FileType.SOCKET, FileType.CHARACTER_DEVICE, FileType.BLOCK_DEVICE);

    private FileCodec() {}

    static void writeType(FileType type, Encoder out) {
        out.tag(LETTERS.charAt(TYPES.indexOf(type)));
    }

    static FileType readType(Decoder in) {
        int letter = in.tag();
        int index = LETTERS.indexOf(letter);
        if (index < 0) {
            throw new FormatException("An inode has the unknown type " + letter);
        }
        return TYPES.get(index);
    }

    static void writeLong(long value, Encoder out) {
        out.fixed(value);
    }

    static void writeUser(User user, Encoder out) {
        out.number(user.uid()).number(user.gid()).list(user.groups(), FileCodec::writeInt).flag(user.hasOpened());
    }

    static User readUser(Decoder in) {
        try {
            return new User(readInt(in), readInt(in), in.list(FileCodec::readInt), in.flag());
        } catch (IllegalArgumentException e) {
            throw FormatException.impossible(e);
        }
    }

    static void writeAttributes(NewAttributes attributes, Encoder out) {
        out.optional(attributes.mode(), FileCodec::writeInt).optional(attributes.uid(), FileCodec::writeInt)
                .optional(attributes.gid(), FileCodec::writeInt).optional(attributes.size(), FileCodec::writeLong)
                .optional(attributes.accessed(), FileCodec::writeLong)
                .optional(attributes.modified(), FileCodec::writeLong);
    }

    static NewAttributes readAttributes(Decoder in) {
        return new NewAttributes(in.optional(FileCodec::readInt), in.optional(FileCodec::readInt),
                in.optional(FileCodec::readInt), in.optional(Decoder::fixed), in.optional(Decoder::fixed),
                in.optional(Decoder::fixed));
    }

    static void writeDefaults(FileDefaults defaults, Encoder out) {
        out.number(defaults.uid()).number(defaults.gid()).number(defaults.fileMode()).number(defaults.directoryMode());
    }

    static FileDefaults readDefaults(Decoder in) {
        return new FileDefaults(readInt(in), readInt(in), readInt(in), readInt(in));
    }

    static void writeInfo(FileInfo info, Encoder out) {
        long changed = info.changed();
        out.fixed(changed).number(info.inode()).with(info.type(), FileCodec::writeType).number(info.mode())
                .number(info.uid()).number(info.gid()).number(info.links()).number(info.size())
                .number(info.storedBytes()).number(info.device()).number(info.accessed() ^ changed)
                .number(info.modified() ^ changed).number(info.change() ^ changed).number(info.fence());
    }

    static FileInfo readInfo(Decoder in) {
        long changed = in.fixed();
        return new FileInfo(in.number(), readType(in), in.count(), readInt(in), readInt(in), in.count(), in.number(),
                in.number(), in.number(), in.number() ^ changed, in.number() ^ changed, changed, in.number() ^ changed,
                in.number());
    }

    static void writeChange(Change change, Encoder out) {
        writeInfo(change.before(), out);
        writeInfo(change.after(), out);
    }

    static Change readChange(Decoder in) {
        return new Change(readInfo(in), readInfo(in));
    }

    static void writeLinked(Linked linked, Encoder out) {
        writeInfo(linked.file(), out);
        writeChange(linked.directory(), out);
    }

    static Linked readLinked(Decoder in) {
        return new Linked(readInfo(in), readChange(in));
    }

    private static void writeInt(int value, Encoder out) {
        out.number(value);
    }

    private static int readInt(Decoder in) {
        return (int) in.number();
    }
}
