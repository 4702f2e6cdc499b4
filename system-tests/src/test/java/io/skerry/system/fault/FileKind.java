package io.skerry.system.fault;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Every kind of file in a data folder, and what its decay may cost a node that has no peers. */
enum FileKind {
    NODE("node(\\.copy)?", Cost.NOTHING),
    CLUSTER("cluster(\\.copy)?", Cost.NOTHING),
    SECRET("cluster-secret", Cost.NAMED),
    LOCK("lock", Cost.NOTHING),
    DEVICE("device/device(\\.copy)?", Cost.NOTHING),
    SEGMENT("device/segments/\\w+\\.seg", Cost.NAMED),
    INDEX_TABLE("device/index/\\d+\\.sst", Cost.NOTHING),
    INDEX_MANIFEST("device/index/MANIFEST-\\d+", Cost.NOTHING),
    INDEX_CURRENT("device/index/CURRENT", Cost.NOTHING),
    INDEX_TRIMMINGS("device/index/(OPTIONS-\\d+|IDENTITY|LOCK|LOG.*|\\d+\\.log)", Cost.NOTHING),
    BALLAST("metadata/ballast", Cost.NOTHING),
    MARKER("metadata/group-(?<group>\\d+)", Cost.NAMED),
    TABLE("metadata/rows/(?<group>\\d+)/\\d+\\.sst", Cost.NAMED),
    MANIFEST("metadata/rows/(?<group>\\d+)/MANIFEST-\\d+", Cost.FOLDER_NAMED),
    CURRENT("metadata/rows/(?<group>\\d+)/CURRENT", Cost.FOLDER_NAMED),
    TRIMMINGS("metadata/rows/(?<group>\\d+)/(OPTIONS-\\d+|IDENTITY|LOCK|LOG.*|\\d+\\.log)", Cost.NOTHING),
    CLOSED_LOG("metadata/log/.*0(?<group>\\d)/current/log_\\d+-\\d+", Cost.FOLDER_NAMED),
    OPEN_LOG("metadata/log/.*0(?<group>\\d)/current/log_inprogress_\\d+", Cost.FOLDER_NAMED),
    BALLOT("metadata/log/.*0(?<group>\\d)/current/raft-meta", Cost.NAMED),
    MEMBERS("metadata/log/.*0(?<group>\\d)/current/raft-meta\\.conf", Cost.NOTHING),
    LOG_LOCK("metadata/log/.*0(?<group>\\d)/in_use\\.lock", Cost.NOTHING),
    NEVER_READ("(device|metadata)/torn/.*|metadata/.*\\.damaged/.*", Cost.NOTHING);

    enum Cost {
        NOTHING,
        /** The start, or the requests that need it, with a line that names the file. */
        NAMED,
        /** The same, but what is missing may have left no name, so its folder will do. */
        FOLDER_NAMED
    }

    final Cost cost;
    private final Pattern pattern;

    FileKind(String pattern, Cost cost) {
        this.pattern = Pattern.compile(pattern);
        this.cost = cost;
    }

    /** The files of a folder that no node has open, or that is at rest. Fails on one that is of no known kind. */
    static Map<FileKind, List<Path>> sort(Path data) throws IOException {
        try (Stream<Path> paths = Files.walk(data)) {
            return paths.filter(Files::isRegularFile).sorted().collect(Collectors.groupingBy(
                    file -> of(data.relativize(file)), () -> new EnumMap<>(FileKind.class), Collectors.toList()));
        }
    }

    /** The metadata group that a file of this kind belongs to. */
    OptionalInt groupOf(Path data, Path file) {
        Matcher parts = pattern.matcher(data.relativize(file).toString());
        return parts.matches() && pattern.namedGroups().containsKey("group")
                ? OptionalInt.of(Integer.parseInt(parts.group("group")))
                : OptionalInt.empty();
    }

    private static FileKind of(Path file) {
        return Stream.of(values()).filter(kind -> kind.pattern.matcher(file.toString()).matches()).findAny()
                .orElseThrow(() -> new AssertionError("Nothing says what the decay of " + file + " may cost"));
    }
}
