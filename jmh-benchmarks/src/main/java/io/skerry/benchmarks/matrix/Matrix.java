package io.skerry.benchmarks.matrix;

import static java.util.Objects.requireNonNullElse;

import io.skerry.benchmarks.load.Figures;
import io.skerry.benchmarks.server.Peers;
import io.skerry.benchmarks.server.Programs;
import io.skerry.benchmarks.server.Scratch;
import io.skerry.benchmarks.server.Site;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** Runs the cells one after another. Within a cell the servers take turns, so that a drifting machine favours none. */
public final class Matrix {
    private final MatrixOptions options;
    private final Peers peers;
    private final @Nullable Profiler profiler;

    public Matrix(MatrixOptions options) throws IOException {
        this.options = options;
        this.peers = new Peers(Site.CHECKOUT.resolve("tools"), options.port);
        this.profiler = options.profiles.isEmpty() ? null : new Profiler(options.site.out);
    }

    public static void main(String[] arguments) throws IOException {
        MatrixOptions options = new MatrixOptions();
        try {
            CommandLine command = options.parse(arguments);
            if (options.help) {
                command.usage(System.out);
                return;
            }
        } catch (CommandLine.ParameterException | IllegalArgumentException e) {
            System.err.println("matrix: " + e.getMessage());
            System.exit(2);
        }
        Results results = new Matrix(options).run();
        System.out.print(results.markdown());
        System.exit(results.failed() ? 1 : 0);
    }

    /** Writes its files after each cell, so that a run that is cut short leaves what it has. */
    public Results run() throws IOException {
        Path out = Files.createDirectories(options.site.out);
        List<Result> all = new ArrayList<>();
        for (Cell cell : options.cells()) {
            all.addAll(inTurns(cell));
            Results results = new Results(all);
            Files.writeString(out.resolve("matrix.json"), results.json());
            Files.writeString(out.resolve("rates.svg"), results.rateChart());
            Files.writeString(out.resolve("ratios.svg"), results.ratioChart());
        }
        return new Results(all);
    }

    private List<Result> inTurns(Cell cell) {
        List<Result> results = options.serversOf(cell).stream().map(server -> Result.empty(cell, server)).toList();
        for (int round = 1; round <= options.rounds; round++) {
            boolean last = round == options.rounds;
            results = results.stream().map(result -> result.failed() ? result : withRound(result, last)).toList();
        }
        return results;
    }

    private Result withRound(Result earlier, boolean last) {
        String title = earlier.cell().name() + " on " + earlier.server();
        try (Scratch scratch = new Scratch(options.site.dir)) {
            try {
                Result result = measure(earlier, last, scratch);
                System.err.println(title + ": " + Results.number(result.rounds().getLast().perSecond(), 0) + " op/s");
                return result;
            } catch (IOException | RuntimeException e) {
                scratch.logTails().forEach(System.err::println);
                throw e;
            }
        } catch (IOException | RuntimeException e) {
            String reason = requireNonNullElse(e.getMessage(), e.toString());
            System.err.println(title + " failed: " + reason);
            return earlier.failedWith(reason);
        }
    }

    private Result measure(Result earlier, boolean last, Scratch scratch) throws IOException {
        // Or this server would pay for the writes, the deletes and the garbage of the one before.
        Programs.run("sync", "--file-system", options.site.dir);
        System.gc();
        Cell cell = earlier.cell();
        Target target = Target.start(earlier.server(), cell, options.site.launcher, peers, scratch);
        Trial trial = scratch.own(new Trial(cell, target));
        Figures figures = trial.measure(options.warmUp(cell, earlier.server()), options.duration(), options.rate);
        Result result = earlier.with(figures, target.driver().counts());
        if (last && earlier.server() == Server.SKERRY && profiler != null) {
            profile(profiler, trial, target, cell);
        }
        return result;
    }

    /** Each event has a period of its own after the measured one, so the figures do not pay for it. */
    private void profile(Profiler with, Trial trial, Target target, Cell cell) throws IOException {
        for (Profiler.Event event : options.profiles) {
            with.start(event, target.processes());
            trial.atFullSpeed(options.duration());
            with.stop(event, target.processes(), cell);
        }
    }
}
