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
        requireNonNull(spec).commandLine().getErr().println("skerry: " + Text.oneLine(text));
    }

    /** A flag of a feature that does not exist yet is refused, so that nobody believes it took effect. */
    static void refuseIfGiven(@Nullable Object value, String flag, String reason) {
        if (value != null) {
            throw new Failure(Exit.USAGE,
                    flag + " (" + Environment.variableOf(flag) + ") is not supported yet: " + reason);
        }
    }
}
