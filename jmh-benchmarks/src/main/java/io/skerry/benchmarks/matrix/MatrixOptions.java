package io.skerry.benchmarks.matrix;

import static io.skerry.benchmarks.load.Schedule.seconds;
import static java.util.Objects.requireNonNullElse;

import io.skerry.benchmarks.load.Shape;
import io.skerry.benchmarks.server.Site;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What to measure, and for how long. */
@Command(name = "tools/matrix", sortOptions = false, usageHelpWidth = 120, description = {
        "Measures each protocol under each load against a fresh server, and prints a Markdown table.",
        "Exits with 1 if any operation failed. docs/performance.md has the method."})
public final class MatrixOptions {
    /** From this size up, the defaults have fewer objects, in flight and stored. */
    private static final int LARGE_BYTES = 4 << 20;
    /** The peers are native programs, with no code to compile. */
    private static final double PEER_WARM_UP_SECONDS = 5;

    @Option(names = "--protocols", arity = "1..*", paramLabel = "P", description = "Of ${COMPLETION-CANDIDATES}. Default: all.")
    List<Protocol> protocols = List.of(Protocol.values());

    @Option(names = "--shapes", arity = "1..*", paramLabel = "S", description = "Of ${COMPLETION-CANDIDATES}. Default: all.")
    List<Shape> shapes = List.of(Shape.values());

    @Option(names = "--servers", arity = "1..*", paramLabel = "S", description = "Of ${COMPLETION-CANDIDATES}, each in the cells that it can serve. Default: skerry.")
    List<Server> servers = List.of(Server.SKERRY);

    @Option(names = "--sizes", arity = "1..*", paramLabel = "SIZE", description = "Of objects. Default: 64KiB.")
    List<String> sizes = List.of("64KiB");

    @Option(names = "--in-flight", paramLabel = "N", description = "Operations at a time. Default: 16, and 4 from 4MiB up.")
    @Nullable
    Integer inFlight;

    @Option(names = "--objects", paramLabel = "N", description = "How many the gets choose among. Default: 256, and 64 from 4MiB up.")
    @Nullable
    Long objects;

    @Option(names = "--nodes", paramLabel = "N", description = "Default: 1. In place of 1, pnfs takes 3. in-process always has 1.")
    int nodes = 1;

    @Option(names = "--rate", paramLabel = "N|N%", description = "Start so many operations a second, or that share of the full rate. Default: as many as end.")
    @Nullable
    Rate rate;

    @Option(names = "--warmup", paramLabel = "SECONDS", description = "Default: 20 for one node, and 15 a node for more. Peers get at most 5.")
    @Nullable
    Double warmUpSeconds;

    @Option(names = "--duration", paramLabel = "SECONDS", description = "The measured time. Default: ${DEFAULT-VALUE}.")
    double durationSeconds = 6;

    @Option(names = "--rounds", paramLabel = "N", description = "Turns that each server gets. Default: ${DEFAULT-VALUE}.")
    int rounds = 3;

    @Option(names = "--profile", arity = "1..*", paramLabel = "EVENT", description = "Of ${COMPLETION-CANDIDATES}: draw flame graphs of Skerry, after its last round.")
    List<Profiler.Event> profiles = List.of();

    @Mixin
    Site site = new Site();

    @Option(names = "--port", paramLabel = "PORT", description = "The first free loopback port. Each start of a peer takes 8. Default: ${DEFAULT-VALUE}.")
    int port = 21_000;

    @Option(names = {"-h", "--help"}, usageHelp = true, description = "Show this.")
    boolean help;

    MatrixOptions() {}

    /** One short round of puts and gets, unless the arguments say otherwise. */
    public static MatrixOptions brief(Path out, String... arguments) {
        MatrixOptions options = new MatrixOptions();
        options.shapes = List.of(Shape.PUT, Shape.GET);
        options.durationSeconds = 4;
        options.rounds = 1;
        options.site.out = out;
        options.parse(arguments);
        return options;
    }

    /** Refuses with an IllegalArgumentException or a ParameterException. */
    CommandLine parse(String... arguments) {
        CommandLine command = new CommandLine(this).registerConverter(Rate.class, Rate::parse);
        command.parseArgs(arguments);
        if (nodes < 1 || rounds < 1 || durationSeconds <= 0 || requireNonNullElse(warmUpSeconds, 0.0) < 0
                || requireNonNullElse(inFlight, 1) < 1 || requireNonNullElse(objects, 1L) < 1) {
            throw new IllegalArgumentException("Counts and times must be above 0");
        }
        if (cells().isEmpty()) {
            throw new IllegalArgumentException("None of those servers can serve any of those cells");
        }
        return command;
    }

    List<Cell> cells() {
        return sizes.stream().map(Sizes::parse)
                .flatMap(size -> protocols.stream()
                        .flatMap(protocol -> shapes.stream().map(shape -> cellOf(protocol, shape, size))))
                .filter(cell -> !serversOf(cell).isEmpty()).distinct().toList();
    }

    List<Server> serversOf(Cell cell) {
        return servers.stream().filter(server -> server.canServe(cell)).distinct().toList();
    }

    /** Nodes that share a machine's cores each compile the same code, so more of them need longer. */
    Duration warmUp(Cell cell, Server server) {
        double wanted = requireNonNullElse(warmUpSeconds, cell.nodes() == 1 ? 20.0 : 15.0 * cell.nodes());
        return seconds(server == Server.SKERRY ? wanted : Math.min(wanted, PEER_WARM_UP_SECONDS));
    }

    Duration duration() {
        return seconds(durationSeconds);
    }

    private Cell cellOf(Protocol protocol, Shape shape, int size) {
        boolean large = size >= LARGE_BYTES;
        return new Cell(protocol, shape, size, requireNonNullElse(inFlight, large ? 4 : 16), protocol.nodes(nodes),
                requireNonNullElse(objects, large ? 64L : 256L));
    }
}
