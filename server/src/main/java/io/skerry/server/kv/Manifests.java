package io.skerry.server.kv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Undoes a change of manifests that a crash cut short. RocksDB syncs the directory only after it has pointed the file
 * CURRENT at a new manifest, so a power cut can keep the pointer and lose the manifest. The one before it is then still
 * there, with all of its tables.
 *
 * <p>A listener could sync in between, but one that is called while the JVM exits makes that hang.
 */
final class Manifests {
    private static final Pattern NAME = Pattern.compile("MANIFEST-(\\d{1,18})");

    private Manifests() {}

    /** For a database that is not open. Any other damage is left for RocksDB to report. */
    static void settle(Path dir) throws IOException {
        Path pointer = dir.resolve("CURRENT");
        Matcher named = NAME.matcher(readQuietly(pointer));
        if (!named.matches()) {
            return;
        }
        List<String> names;
        try (Stream<Path> files = Files.list(dir)) {
            names = files.map(file -> String.valueOf(file.getFileName())).toList();
        }
        NavigableMap<Long, String> manifests = new TreeMap<>();
        names.stream().map(NAME::matcher).filter(Matcher::matches)
                .forEach(name -> manifests.put(Long.parseLong(name.group(1)), name.group()));
        long number = Long.parseLong(named.group(1));
        Map.Entry<Long, String> latest = manifests.floorEntry(number);
        if (latest == null) {
            if (manifests.isEmpty() && names.stream().noneMatch(name -> name.endsWith(".sst"))) {
                Files.delete(pointer); // it was being made
                sync(dir, READ);
            }
            return;
        }
        if (latest.getKey() != number) {
            Path draft = Files.writeString(dir.resolve("CURRENT.draft"), latest.getValue() + "\n");
            sync(draft, WRITE);
            Files.move(draft, pointer, StandardCopyOption.ATOMIC_MOVE);
            sync(dir, READ);
        }
        // These were never in use and may be torn, so the next crash must not fall back on one.
        for (String unused : manifests.tailMap(number, false).values()) {
            Files.delete(dir.resolve(unused));
            sync(dir, READ);
        }
    }

    private static String readQuietly(Path pointer) {
        try {
            return Files.readString(pointer, ISO_8859_1).strip();
        } catch (IOException _) {
            return "";
        }
    }

    private static void sync(Path path, OpenOption mode) throws IOException {
        try (FileChannel channel = FileChannel.open(path, mode)) {
            channel.force(true);
        }
    }
}
