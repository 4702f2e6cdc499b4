package io.skerry.benchmarks.matrix;

import java.util.List;
import java.util.Locale;

/** Horizontal bars from zero, as SVG. */
public final class Chart {
    private static final int LABEL_WIDTH = 220;
    private static final int BARS_WIDTH = 480;
    private static final int VALUE_WIDTH = 80;
    private static final int ROW_HEIGHT = 20;
    private static final int TITLE_ROWS = 2;

    public record Bar(String label, double value, boolean alarming) {}

    private Chart() {}

    /** It has a ground of its own, so that it reads on a dark page too. */
    public static String svg(String title, List<Bar> bars, int decimals) {
        double longest = bars.stream().mapToDouble(Bar::value).max().orElse(1);
        StringBuilder svg = new StringBuilder(String.format(Locale.ROOT, """
                <svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="13">
                <rect width="100%%" height="100%%" fill="white"/><text x="10" y="20" font-weight="bold">%s</text>
                """, LABEL_WIDTH + BARS_WIDTH + VALUE_WIDTH, (bars.size() + TITLE_ROWS) * ROW_HEIGHT, escape(title)));
        for (int row = 0; row < bars.size(); row++) {
            Bar bar = bars.get(row);
            long width = Math.round(bar.value() / longest * BARS_WIDTH);
            svg.append(String.format(Locale.ROOT, """
                    <g transform="translate(%d %d)"><text x="-8" y="13" text-anchor="end">%s</text>\
                    <rect width="%d" height="16" fill="%s"/><text x="%d" y="13">%s</text></g>
                    """, LABEL_WIDTH, (row + TITLE_ROWS) * ROW_HEIGHT, escape(bar.label()), width,
                    bar.alarming() ? "#c62828" : "#2f6f9f", width + 6, Results.number(bar.value(), decimals)));
        }
        return svg.append("</svg>\n").toString();
    }

    public static String escape(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    }
}
