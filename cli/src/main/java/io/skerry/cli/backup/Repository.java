package io.skerry.cli.backup;

import java.io.IOException;
import java.util.List;
import java.util.Optional;

/**
 * Where backups are kept: files that never change once they are written, of at most 64 MiB each. A name is made of
 * letters, digits and dashes, perhaps after one folder, as in {@code packs/3f9a}. Any number of threads may call at once.
 * Its {@code toString} says where it is, for messages.
 */
public interface Repository extends AutoCloseable {
    /** Writes a whole file durably, in place of any of that name. A failure leaves no part of it under the name. */
    void put(String name, byte[] content) throws IOException;

    /** A whole file, or nothing if there is none of that name. */
    Optional<byte[]> get(String name) throws IOException;

    /** The names of the files in a folder such as {@code packs}, without the folder, in any order. None if it is absent. */
    List<String> list(String folder) throws IOException;

    @Override
    default void close() {}
}
