package io.skerry.server.kv;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.rocksdb.RocksDB;
import org.rocksdb.util.Environment;

/** Loads RocksDB without its own loader's habit of leaving a copy in the temp directory after every crash. */
final class NativeLibrary {
    private static boolean loaded;

    private NativeLibrary() {}

    static synchronized void load() throws IOException {
        if (loaded) {
            return;
        }
        String name = Environment.getJniLibraryFileName("rocksdb");
        try {
            if (isOnLibraryPath(name)) {
                RocksDB.loadLibrary();
            } else {
                unpackAndLoad(name);
            }
        } catch (IOException | UnsatisfiedLinkError e) {
            throw new IOException("Cannot load RocksDB's library " + name + ": " + e.getMessage(), e);
        }
        loaded = true;
    }

    private static boolean isOnLibraryPath(String name) {
        return Arrays.stream(System.getProperty("java.library.path", "").split(File.pathSeparator, -1))
                .anyMatch(dir -> Files.isRegularFile(Path.of(dir, name)));
    }

    private static void unpackAndLoad(String name) throws IOException {
        Path dir = Files.createTempDirectory("skerry-rocksdb");
        // Given a directory, RocksDB looks for this name, which differs from the one in its jar.
        Path copy = dir.resolve(Environment.getJniLibraryFileName("rocksdbjni"));
        try (InputStream packed = RocksDB.class.getResourceAsStream("/" + name)) {
            if (packed == null) {
                throw new IOException("this build has none for this platform");
            }
            Files.copy(packed, copy);
            RocksDB.loadLibrary(List.of(dir.toString()));
        } finally {
            Files.deleteIfExists(copy);
            Files.delete(dir);
        }
    }
}
