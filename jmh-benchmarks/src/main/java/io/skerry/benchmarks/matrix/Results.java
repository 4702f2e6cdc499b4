package io.skerry.benchmarks.matrix;

import com.google.gson.GsonBuilder;
import io.skerry.benchmarks.load.Figures;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A whole run, as a table, as JSON and as charts. */
public record Results(List<Result> all) {
    private static final List<String> HEADS = List.of("Cell", "Server", "Nodes", "In flight", "op/s", "MiB/s", "p50 ms",
            "p99 ms", "p99.9 ms", "CPU µs/op", "Own µs/op", "Resident MiB", "Other cores", "op/s to best peer",
            "p99 to best peer");

    /** Skerry's figures over those of the peer with the highest rate, and of the one with the lowest p99. */
    record Ratios(double rate, double p99) {}

    private record Entry(String name, Cell cell, Server server, @Nullable Figures median, @Nullable Ratios toBestPeer,
            List<Figures> rounds, Map<String, Long> counts, @Nullable String error) {}

    public boolean failed() {
        return all.stream().anyMatch(Result::failed);
    }

    /** The heads, and then a row for each result. */
    public List<List<String>> rows() {
        return Stream.concat(Stream.of(HEADS), all.stream().map(this::rowOf)).toList();
    }

    public String markdown() {
        List<List<String>> lines = new ArrayList<>(rows());
        lines.add(1, IntStream.range(0, HEADS.size()).mapToObj(column -> column < 2 ? "---" : "--:").toList());
        return lines.stream().map(line -> "| " + String.join(" | ", line) + " |\n").collect(Collectors.joining());
    }

    public String json() {
        return new GsonBuilder().setPrettyPrinting().create()
                .toJson(all.stream().map(result -> new Entry(result.cell().name(), result.cell(), result.server(),
                        result.median().orElse(null), ratiosOf(result).orElse(null), result.rounds(), result.counts(),
                        result.error())).toList());
    }

    public String rateChart() {
        return chart("Operations a second", Figures::perSecond, 0);
    }

    public String chart(String title, ToDoubleFunction<Figures> figure, int decimals) {
        return Chart.svg(title, all.stream().flatMap(result -> result.median().stream()
                .map(median -> new Chart.Bar(result.cell().name() + " " + result.server(),
                        figure.applyAsDouble(median), false)))
                .toList(), decimals);
    }

    String ratioChart() {
        return Chart.svg("Skerry's rate over that of the best peer that syncs (red: slower)",
                all.stream().flatMap(result -> ratiosOf(result).stream()
                        .map(ratios -> new Chart.Bar(result.cell().name(), ratios.rate(), ratios.rate() < 1)))
                        .toList(),
                2);
    }

    /** There are none if a peer failed, since it may have been the best. */
    Optional<Ratios> ratiosOf(Result result) {
        List<Result> peers = all.stream()
                .filter(other -> other.cell().equals(result.cell()) && other.server() != Server.SKERRY).toList();
        if (result.server() != Server.SKERRY || peers.isEmpty() || peers.stream().anyMatch(Result::failed)) {
            return Optional.empty();
        }
        List<Figures> theirs = peers.stream().flatMap(peer -> peer.median().stream()).toList();
        return result.median().map(own -> new Ratios(
                own.perSecond() / theirs.stream().mapToDouble(Figures::perSecond).max().orElseThrow(),
                own.p99Micros() / theirs.stream().mapToDouble(Figures::p99Micros).min().orElseThrow()));
    }

    private List<String> rowOf(Result result) {
        Cell cell = result.cell();
        List<String> row = new ArrayList<>(List.of(cell.name(), result.server().toString(), number(cell.nodes(), 0),
                number(cell.inFlight(), 0)));
        row.addAll(result.median().map(Results::columnsOf).orElse(List.of("failed")));
        ratiosOf(result).ifPresent(ratios -> row.addAll(List.of(number(ratios.rate(), 2), number(ratios.p99(), 2))));
        row.addAll(Collections.nCopies(HEADS.size() - row.size(), ""));
        return row;
    }

    private static List<String> columnsOf(Figures figures) {
        return List.of(number(figures.perSecond(), 0), number(figures.mibPerSecond(), 1),
                number(figures.p50Micros() / 1000, 2), number(figures.p99Micros() / 1000, 2),
                number(figures.p999Micros() / 1000, 2), number(figures.serverCpuMicros(), 0),
                number(figures.ownCpuMicros(), 0), number((double) figures.residentMib(), 0),
                number(figures.otherCores(), 2));
    }

    public static String number(double value, int decimals) {
        return String.format(Locale.ROOT, "%,." + decimals + "f", value);
    }
}
