package io.skerry.nfs.v4.operation;

import io.skerry.api.file.Directories;
import io.skerry.api.file.FileLimits;
import io.skerry.api.file.FileType;
import io.skerry.api.file.Linked;
import io.skerry.api.file.NewAttributes;
import io.skerry.api.file.NewFile;
import io.skerry.api.file.Renamed;
import io.skerry.nfs.common.FileTypes;
import io.skerry.nfs.common.NfsException;
import io.skerry.nfs.common.NfsStatus;
import io.skerry.nfs.rpc.XdrReader;
import io.skerry.nfs.rpc.XdrWriter;
import io.skerry.nfs.v4.attribute.Settings;
import java.util.function.Function;

/** The operations that add, move and remove names. OPEN makes regular files. */
final class Entries {
    private Entries() {}

    static void create(Compound compound, XdrReader in, XdrWriter out) {
        Function<NewAttributes, NewFile> kind = readKind(in);
        String name = Navigation.readName(in);
        Settings settings = Settings.read(in, compound.minorVersion());
        ExportedFile directory = compound.current().forChange();
        Linked made = directory.volume().directories().create(directory.user(), directory.inode(), name,
                kind.apply(settings.values()));
        directory.report(made.directory(), out);
        settings.named().write(out);
        compound.moveTo(directory.beside(made.file()));
    }

    static void link(Compound compound, XdrReader in, XdrWriter out) {
        String name = Navigation.readName(in);
        ExportedFile file = compound.saved().exported(NfsStatus.ISDIR);
        ExportedFile directory = compound.current().forChange();
        directory.requireSameVolume(file);
        directory.report(
                directory.volume().directories().link(directory.user(), file.inode(), directory.inode(), name)
                        .directory(),
                out);
    }

    static void remove(Compound compound, XdrReader in, XdrWriter out) {
        String name = Navigation.readName(in);
        ExportedFile directory = compound.current().forChange();
        directory.report(
                directory.volume().directories().remove(directory.user(), directory.inode(), name,
                        Directories.Removal.ANY),
                out);
    }

    static void rename(Compound compound, XdrReader in, XdrWriter out) {
        String fromName = Navigation.readName(in);
        String toName = Navigation.readName(in);
        ExportedFile from = compound.saved().forChange();
        ExportedFile to = compound.current().forChange();
        to.requireSameVolume(from);
        Renamed renamed = to.volume().directories().rename(to.user(), from.inode(), fromName, to.inode(), toName, true);
        from.report(renamed.from(), out);
        to.report(renamed.to(), out);
    }

    private static Function<NewAttributes, NewFile> readKind(XdrReader in) {
        FileType type = FileTypes.of(in.readInt());
        return switch (type) {
            case DIRECTORY, SOCKET, FIFO -> attributes -> NewFile.of(type, attributes);
            case BLOCK_DEVICE, CHARACTER_DEVICE -> {
                long device = in.readLong();
                yield attributes -> NewFile.device(type, attributes, device);
            }
            case SYMLINK -> {
                byte[] target = readTarget(in);
                yield attributes -> NewFile.symlink(attributes, target);
            }
            case REGULAR -> throw new NfsException(NfsStatus.BADTYPE);
        };
    }

    private static byte[] readTarget(XdrReader in) {
        int length = in.readCount(XdrReader.UNLIMITED, 1);
        if (length == 0 || length > FileLimits.SYMLINK_BYTES) {
            throw new NfsException(length == 0 ? NfsStatus.INVAL : NfsStatus.NAMETOOLONG);
        }
        return in.readFixed(length);
    }
}
