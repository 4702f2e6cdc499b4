package io.skerry.system.mount;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One mount's part of the kernel's {@code /proc/self/mountstats}. */
record MountStats(String text) {
    static MountStats of(String mountPoint, String all) {
        return new MountStats(Stream.of(all.split("(?m)^device ", -1))
                .filter(part -> part.contains(" mounted on " + mountPoint + " with fstype nfs")).findAny()
                .orElseThrow(() -> new AssertionError(mountPoint + " is not among " + all)));
    }

    long calls(String operation) {
        return number(operation, 0);
    }

    /** How many calls of an operation ended without an error. */
    long succeeded(String operation) {
        return calls(operation) - number(operation, 8);
    }

    /** What servers have acknowledged, committed or not. Bytes that were sent again count again. */
    long bytesWritten() {
        return number("bytes", 5);
    }

    long readsByLayout() {
        return number("events", 25);
    }

    long writesByLayout() {
        return number("events", 26);
    }

    String version() {
        return find("[\t,]vers=([\\d.]+)");
    }

    String layoutType() {
        return find("pnfs=([^,\n]+)");
    }

    private long number(String row, int column) {
        return Long.parseLong(find("(?m)^\\s*" + row + ":\\s+(.+)").split(" ", -1)[column]);
    }

    private String find(String pattern) {
        Matcher matcher = Pattern.compile(pattern).matcher(text);
        assertThat(matcher.find()).as("%s in %s", pattern, text).isTrue();
        return matcher.group(1);
    }
}
