package io.skerry.cli;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** What every command has: its environment and its output. */
abstract class Subcommand implements Runnable {
    @Spec
    @Nullable
    CommandSpec spec;

    final Environment environment() {
        return ((Skerry) requireNonNull(spec).root().userObject()).environment;
    }

    final void print(Object text) {
        requireNonNull(spec).commandLine().getOut().println(text);
    }

    final void warn(String text) {
        report("skerry: " + text);
    }

    /** Writes to standard error, which leaves the output to the result. */
    final void report(String line) {
        requireNonNull(spec).commandLine().getErr().println(Text.oneLine(line));
    }
}
