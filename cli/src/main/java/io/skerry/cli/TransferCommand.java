package io.skerry.cli;

import io.skerry.cli.transfer.Listener;
import io.skerry.cli.transfer.Place;
import io.skerry.cli.transfer.Tally;
import io.skerry.cli.transfer.Transfer;
import io.skerry.sdk.Skerry;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A command that changes many files: it shows its progress on a terminal, and can say what it did. */
abstract class TransferCommand extends FileCommand implements Listener {
    private static final int MOST_PARALLEL = 512;

    @Option(names = "--parallel", paramLabel = "N", description = "Files to move at once. Default: 64.")
    int parallel = 64;

    @Option(names = {"-v", "--verbose"}, description = "Name each file when it is done.")
    boolean verbose;

    @Option(names = {"-q", "--quiet"}, description = "Show no progress bar or summary.")
    boolean quiet;

    @Option(names = "--json", description = "Print the summary as JSON.")
    boolean json;

    final Tally tally = new Tally();
    private final ProgressBar bar = new ProgressBar(tally);

    abstract void run(Skerry skerry, Transfer transfer) throws IOException;

    boolean isDryRun() {
        return false;
    }

    boolean showsProgress() {
        return !quiet && !isDryRun() && ProgressBar.hasTerminal();
    }

    @Override
    void check() {
        checkParallel(parallel, MOST_PARALLEL);
    }

    @Override
    final void run(Skerry skerry) throws IOException {
        boolean showsProgress = showsProgress();
        try (bar; Transfer transfer = new Transfer(parallel, isDryRun(), tally, this)) {
            if (showsProgress) {
                bar.start();
            }
            run(skerry, transfer);
            transfer.finish();
        }
        if (json) {
            line(Json.transfer(tally));
        } else if (showsProgress) {
            bar.summary().ifPresent(this::report);
        }
    }

    @Override
    public final void copied(Place from, Place to) {
        tell("copy", from, to);
    }

    @Override
    public final void renamed(Place from, Place to) {
        tell("rename", from, to);
    }

    @Override
    public final void deleted(Place place) {
        tell("delete", place, null);
    }

    @Override
    public void skipped(Place place) {
        bar.around(() -> warn(place + ": Skipped, since it is neither a file nor a folder"));
    }

    @Override
    public final void failed(Place place, Exception cause) {
        bar.around(() -> complain(place, cause));
    }

    private void tell(String action, Place source, @Nullable Place target) {
        if (verbose || isDryRun()) {
            String text = json
                    ? Json.action(action, source, target).toString()
                    : action + " " + source + (target == null ? "" : " -> " + target);
            bar.around(() -> print(Text.oneLine(text)));
        }
    }
}
