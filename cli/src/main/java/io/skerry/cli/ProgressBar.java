package io.skerry.cli;

import io.skerry.cli.transfer.Tally;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;

/** One line on standard error, redrawn in place while a transfer runs. It shows numbers alone, and never a key. */
final class ProgressBar implements AutoCloseable {
    private static final Duration REDRAW = Duration.ofMillis(200);
    private static final int CELLS = 16;
    /** What a file costs beside its bytes, so that the bar moves evenly through small files and large ones. */
    private static final long FILE_WEIGHT_BYTES = 32 << 10;

    private final Tally tally;
    private final long startNanos = System.nanoTime();
    private final StatusLine line = new StatusLine(true);
    private boolean closed;

    ProgressBar(Tally tally) {
        this.tally = tally;
    }

    /** The JDK can only say whether standard input and output are a terminal. */
    static boolean hasTerminal() {
        try {
            return Files.readSymbolicLink(Path.of("/proc/self/fd/2")).toString().matches("/dev/(pts/|tty|console).*");
        } catch (IOException _) {
            return false;
        }
    }

    void start() {
        Thread.ofPlatform().daemon().name("progress").start(() -> {
            do {
                LockSupport.parkNanos(REDRAW.toNanos());
            } while (draw());
        });
    }

    /** Takes the bar away while something else is printed. */
    synchronized void around(Runnable printing) {
        line.close();
        printing.run();
    }

    /** Empty if nothing was done. */
    Optional<String> summary() {
        List<String> parts = new ArrayList<>();
        if (tally.copied.sum() > 0) {
            parts.add(Text.count(tally.copied.sum(), "file") + " copied (" + Text.size(tally.bytes.sum()) + ", "
                    + rate() + ")");
        }
        new TreeMap<>(Map.of("renamed", tally.renamed, "unchanged", tally.unchanged, "deleted", tally.deleted,
                "skipped", tally.skipped)).forEach((word, count) -> {
                    if (count.sum() > 0) {
                        parts.add(String.format(Locale.ROOT, "%,d %s", count.sum(), word));
                    }
                });
        if (parts.isEmpty()) {
            return Optional.empty();
        }
        String failures = tally.failed.sum() == 0 ? "" : "; " + Text.count(tally.failed.sum(), "failure");
        return Optional.of(String.join(", ", parts) + String.format(Locale.ROOT, " in %.1f s", seconds()) + failures);
    }

    @Override
    public synchronized void close() {
        around(() -> closed = true);
    }

    private synchronized boolean draw() {
        if (!closed) {
            line.show(text());
        }
        return !closed;
    }

    private String text() {
        long files = tally.filesFound.sum();
        if (files == 0) {
            return String.format(Locale.ROOT, "%,d unchanged, %,d deleted", tally.unchanged.sum(), tally.deleted.sum());
        }
        double done = Math.min(1, (double) (tally.bytes.sum() + tally.copied.sum() * FILE_WEIGHT_BYTES)
                / (tally.bytesFound.sum() + files * FILE_WEIGHT_BYTES));
        int filled = (int) (done * CELLS);
        return String.format(Locale.ROOT, "[%s%s] %4s  %,d of %,d%s files  %s  %s", "#".repeat(filled),
                "-".repeat(CELLS - filled), Text.percent(done), tally.copied.sum(), files,
                tally.hasFoundAll() ? "" : "+", Text.size(tally.bytes.sum()), rate());
    }

    private String rate() {
        return Text.size((long) (tally.bytes.sum() / seconds())) + "/s";
    }

    private double seconds() {
        return (System.nanoTime() - startNanos) / 1e9;
    }
}
