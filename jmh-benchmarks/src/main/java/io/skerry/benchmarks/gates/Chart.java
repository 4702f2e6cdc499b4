package io.skerry.benchmarks.gates;

import io.skerry.benchmarks.matrix.Results;
import java.util.List;
import java.util.Locale;

/** Horizontal bars from zero, as SVG. */
final class Chart {
    private static final int LABEL_WIDTH = 260;
    private static final int BARS_WIDTH = 480;
    private static final int VALUE_WIDTH = 80;
    private static final int ROW_HEIGHT = 20;

    record Bar(String label, double value, boolean alarming) {}

    private Chart() {}

    static String svg(List<Bar> bars, int decimals) {
        double longest = bars.stream().mapToDouble(Bar::value).max().orElse(1);
        StringBuilder svg = new StringBuilder(String.format(Locale.ROOT, """
                <svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="13">
                """, LABEL_WIDTH + BARS_WIDTH + VALUE_WIDTH, bars.size() * ROW_HEIGHT));
        for (int row = 0; row < bars.size(); row++) {
            Bar bar = bars.get(row);
            long width = Math.round(bar.value() / longest * BARS_WIDTH);
            svg.append(String.format(Locale.ROOT, """
                    <g transform="translate(%d %d)"><text x="-8" y="13" text-anchor="end">%s</text>\
                    <rect width="%d" height="16" fill="%s"/><text x="%d" y="13">%s</text></g>
                    """, LABEL_WIDTH, row * ROW_HEIGHT, escape(bar.label()), width,
                    bar.alarming() ? "#c62828" : "#2f6f9f", width + 6, Results.number(bar.value(), decimals)));
        }
        return svg.append("</svg>\n").toString();
    }

    static String escape(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    }
}
