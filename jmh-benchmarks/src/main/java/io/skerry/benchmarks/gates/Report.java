package io.skerry.benchmarks.gates;

import com.google.gson.GsonBuilder;
import io.skerry.benchmarks.load.Figures;
import io.skerry.benchmarks.matrix.Chart;
import io.skerry.benchmarks.matrix.Results;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A run's verdicts and figures, as JSON and as one page that needs no other file. */
record Report(List<Gate.Verdict> verdicts, Map<String, Score> suites, Results matrix) {
    private static final String HEAD = """
            <!doctype html>
            <html lang="en"><meta charset="utf-8"><title>Skerry's benchmarks</title>
            <style>
            body { font: 14px sans-serif; margin: 2em }
            svg { display: block; margin: 1em 0 }
            table { border-collapse: collapse; margin: 1em 0 }
            td, th { padding: 2px 10px; text-align: right; border-bottom: 1px solid #ddd }
            td:first-child, th:first-child { text-align: left }
            </style>
            <h1>Skerry's benchmarks</h1>
            """;

    private record Entry(String gate, @Nullable Double ratio, @Nullable Double margin, String outcome) {}

    String json() {
        return new GsonBuilder().setPrettyPrinting().disableHtmlEscaping().create()
                .toJson(verdicts.stream().map(verdict -> new Entry(verdict.gate().toString(),
                        verdict.measured() ? verdict.ratio().orElseThrow() : null,
                        verdict.measured() ? verdict.margin() : null, verdict.outcome())).toList());
    }

    String html() {
        List<Chart.Bar> margins = verdicts.stream().filter(Gate.Verdict::measured)
                .map(verdict -> new Chart.Bar(verdict.gate().title(), verdict.margin(), !verdict.passed())).toList();
        return HEAD + Chart.svg("Each gate's margin: under 1, it is missed", margins, 2)
                + table(List.of("Gate", "Ratio", "Outcome"), verdicts.stream().map(Report::rowOf))
                + matrix.rateChart()
                + matrix.chart("p99 in ms", figures -> figures.p99Micros() / 1000, 2)
                + matrix.chart("The server's CPU in µs an operation", Figures::serverCpuMicros, 0)
                + table(matrix.rows().getFirst(), matrix.rows().stream().skip(1))
                + section("JMH", table(List.of("Benchmark", "A second", "µs"), suites.entrySet().stream()
                        .map(suite -> List.of(suite.getKey(), Results.number(suite.getValue().perSecond(), 1),
                                Results.number(1e6 / suite.getValue().perSecond(), 2)))));
    }

    /** The gate, its ratio and its outcome. */
    static List<String> rowOf(Gate.Verdict verdict) {
        return List.of(verdict.gate().toString(),
                verdict.measured() ? Results.number(verdict.ratio().orElseThrow(), 4) : "", verdict.outcome());
    }

    private static String section(String title, String content) {
        return "<h2>" + title + "</h2>\n" + content;
    }

    private static String table(List<String> heads, Stream<List<String>> rows) {
        return rows.map(row -> row("td", row))
                .collect(Collectors.joining("", "<table>" + row("th", heads), "</table>\n"));
    }

    private static String row(String tag, List<String> cells) {
        return cells.stream().map(cell -> "<" + tag + ">" + Chart.escape(cell) + "</" + tag + ">")
                .collect(Collectors.joining("", "<tr>", "</tr>\n"));
    }
}
