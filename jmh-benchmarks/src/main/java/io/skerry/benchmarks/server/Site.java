package io.skerry.benchmarks.server;

import java.nio.file.Path;
import picocli.CommandLine.Help.Visibility;
import picocli.CommandLine.Option;

/** The options of every tool that measures: which Skerry it runs, on which disk, and where its results go. */
public final class Site {
    public static final Path CHECKOUT = Path.of(System.getProperty("checkout", "."));

    @Option(names = "--out", paramLabel = "DIR", showDefaultValue = Visibility.ALWAYS, description = "For the results.")
    public Path out = CHECKOUT.resolve("jmh-benchmarks/target/matrix");

    @Option(names = "--dir", paramLabel = "DIR", showDefaultValue = Visibility.ALWAYS, description = "A folder on the disk to measure.")
    public Path dir = Path.of(System.getProperty("java.io.tmpdir"));

    @Option(names = "--launcher", paramLabel = "FILE", showDefaultValue = Visibility.ALWAYS, description = "The skerry command to run.")
    public Path launcher = CHECKOUT.resolve("bin/skerry");
}
