package io.skerry.benchmarks.experiment;

import static java.util.Objects.requireNonNullElse;

import io.skerry.benchmarks.server.Scratch;
import io.skerry.benchmarks.server.Site;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that measures a node of its own, in a folder that is gone afterwards. */
@Command(sortOptions = false, usageHelpWidth = 120, showDefaultValues = true)
abstract class Experiment implements Callable<Integer> {
    /** As in the matrix. */
    static final int IN_FLIGHT = 16;

    @Mixin
    Site site = new Site();

    @Option(names = {"-h", "--help"}, usageHelp = true, description = "Show this.")
    boolean help;

    /** Refuses options that make no sense, with an IllegalArgumentException. */
    abstract void check();

    abstract void run(Scratch scratch) throws IOException;

    @Override
    public Integer call() {
        try {
            check();
        } catch (IllegalArgumentException e) {
            System.err.println(e.getMessage());
            return CommandLine.ExitCode.USAGE;
        }
        try (Scratch scratch = new Scratch(site.dir)) {
            try {
                run(scratch);
                return CommandLine.ExitCode.OK;
            } catch (IOException | RuntimeException e) {
                scratch.logTails().forEach(System.err::println);
                throw e;
            }
        } catch (IOException | RuntimeException e) {
            System.err.println("The run failed: " + requireNonNullElse(e.getMessage(), e.toString()));
            return CommandLine.ExitCode.SOFTWARE;
        }
    }

    static void require(boolean holds, String rule) {
        if (!holds) {
            throw new IllegalArgumentException(rule);
        }
    }
}
