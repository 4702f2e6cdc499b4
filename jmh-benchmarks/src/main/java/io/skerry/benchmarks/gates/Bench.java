package io.skerry.benchmarks.gates;

import io.skerry.benchmarks.FloorBenchmark;
import io.skerry.benchmarks.matrix.Matrix;
import io.skerry.benchmarks.matrix.MatrixOptions;
import io.skerry.benchmarks.matrix.Results;
import io.skerry.benchmarks.matrix.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.results.format.ResultFormatType;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.CommandLineOptionException;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import org.openjdk.jmh.runner.options.OptionsBuilder;

/** Runs the suites and then the matrix, writes the reports, and exits with 1 if a gate is missed or a cell fails. */
public final class Bench {
    private Bench() {}

    /**
     * Takes the file of gates, the folder for reports, JMH's arguments, {@code --}, and the matrix's. Naming suites leaves
     * out the others but for the floors, and also the matrix unless it has arguments.
     */
    public static void main(String[] arguments) throws IOException, CommandLineOptionException, RunnerException {
        List<Gate> gates = Gate.parse(Files.readAllLines(Path.of(arguments[0])));
        Path out = Files.createDirectories(Path.of(arguments[1]));
        int dashes = List.of(arguments).indexOf("--");
        CommandLineOptions jmh = new CommandLineOptions(Arrays.copyOfRange(arguments, 2, dashes));
        String[] matrixArguments = Arrays.copyOfRange(arguments, dashes + 1, arguments.length);
        MatrixOptions cells = MatrixOptions.brief(out, matrixArguments);

        Map<String, Score> suites = runSuites(jmh, out);
        boolean onlySuites = !jmh.getIncludes().isEmpty() && matrixArguments.length == 0;
        Results matrix = onlySuites ? new Results(List.of()) : new Matrix(cells).run();
        Map<String, Score> scores = new HashMap<>(suites);
        matrix.all().stream().filter(result -> result.server() == Server.SKERRY).forEach(
                result -> result.median().ifPresent(median -> scores.put(result.cell().name(), Score.of(median))));

        // In a whole run, a gate without a score has a wrong name, and must not pass for ever.
        boolean whole = dashes == 2 && matrixArguments.length == 0;
        List<Gate.Verdict> verdicts = gates.stream().map(gate -> gate.judge(scores))
                .filter(verdict -> whole || verdict.measured()).toList();
        Report report = new Report(verdicts, suites, matrix);
        Files.writeString(out.resolve("gates.json"), report.json());
        Files.writeString(out.resolve("report.html"), report.html());

        System.out.println(onlySuites ? "" : matrix.markdown());
        verdicts.forEach(verdict -> System.out.println(String.join("  ", Report.rowOf(verdict).reversed())));
        System.out.println("The report is " + out.resolve("report.html").toAbsolutePath());
        System.exit(!matrix.failed() && verdicts.stream().allMatch(Gate.Verdict::passed) ? 0 : 1);
    }

    private static Map<String, Score> runSuites(CommandLineOptions given, Path out) throws RunnerException {
        ChainedOptionsBuilder options = new OptionsBuilder().parent(given).shouldFailOnError(true)
                .resultFormat(ResultFormatType.JSON).result(out.resolve("jmh.json").toString());
        if (!given.getIncludes().isEmpty()) {
            options.include(FloorBenchmark.class.getSimpleName());
        }
        Map<String, Score> scores = new TreeMap<>();
        for (RunResult run : new Runner(options.build()).run()) {
            scores.put(nameOf(run.getParams()),
                    Score.of(run.getPrimaryResult().getScore(), run.getPrimaryResult().getScoreUnit()));
        }
        return scores;
    }

    /** Such as {@code Store.put/65536}. */
    private static String nameOf(BenchmarkParams benchmark) {
        return benchmark.getBenchmark().replaceFirst(".*\\.(\\w+)Benchmark\\.", "$1.") + benchmark.getParamsKeys()
                .stream().map(key -> "/" + benchmark.getParam(key)).collect(Collectors.joining());
    }
}
