package io.skerry.cli;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Values as a terminal should show them. */
final class Text {
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}]");
    private static final Pattern PLAIN_WORD = Pattern.compile("[\\w./:@%+,-]+");
    private static final List<String> UNITS = List.of("KiB", "MiB", "GiB", "TiB", "PiB", "EiB");

    private Text() {}

    /** Spells out line breaks and escape sequences, which could otherwise pass for the command's own output. */
    static String oneLine(String text) {
        return CONTROL.matcher(text).replaceAll(match -> "\\\\u%04x".formatted((int) match.group().charAt(0)));
    }

    /** The text as one word of a shell command. */
    static String shellWord(String text) {
        return PLAIN_WORD.matcher(text).matches() ? text : "'" + text.replace("'", "'\\''") + "'";
    }

    static String size(long bytes) {
        if (bytes < 1024) {
            return bytes + " B";
        }
        int power = (Long.SIZE - 1 - Long.numberOfLeadingZeros(bytes)) / 10;
        return String.format(Locale.ROOT, "%.1f %s", bytes / Math.pow(1024, power), UNITS.get(power - 1));
    }

    static String count(long number, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
    }

    /** Rounded down, so that what is unfinished never shows as 100%. */
    static String percent(double fraction) {
        return (int) (fraction * 100) + "%";
    }

    static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    /** Aligned columns under a heading. */
    static String table(List<String> heading, Stream<List<String>> body) {
        List<List<String>> rows = Stream.concat(Stream.of(heading), body)
                .map(row -> row.stream().map(Text::oneLine).toList()).toList();
        int[] widths = IntStream.range(0, heading.size())
                .map(column -> rows.stream().mapToInt(row -> row.get(column).length()).max().orElseThrow()).toArray();
        return rows.stream().map(row -> IntStream.range(0, widths.length)
                .mapToObj(column -> row.get(column) + " ".repeat(widths[column] - row.get(column).length()))
                .collect(Collectors.joining("  ")).stripTrailing()).collect(Collectors.joining("\n"));
    }
}
