package io.skerry.nfs.common;

import io.skerry.api.file.FileType;
import java.util.List;

/** The numbers of the types of files, which both versions share. */
public final class FileTypes {
    /** From number 1 on. */
    private static final List<FileType> BY_NUMBER = List.of(FileType.REGULAR, FileType.DIRECTORY,
            FileType.BLOCK_DEVICE, FileType.CHARACTER_DEVICE, FileType.SYMLINK, FileType.SOCKET, FileType.FIFO);

    private FileTypes() {}

    /** Refuses with BADTYPE. */
    public static FileType of(int number) {
        if (number < 1 || number > BY_NUMBER.size()) {
            throw new NfsException(NfsStatus.BADTYPE);
        }
        return BY_NUMBER.get(number - 1);
    }

    public static int numberOf(FileType type) {
        return BY_NUMBER.indexOf(type) + 1;
    }
}
