package io.skerry.benchmarks.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.skerry.benchmarks.Defaults;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;

/** A new folder, and all that was started in it. Closing it ends those, the last first, and so does Ctrl-C. */
public final class Scratch implements Closeable {
    private static final int TAIL_LINES = 20;

    private final Path folder;
    private final Deque<Closeable> parts = new ConcurrentLinkedDeque<>();
    private final Thread hook = new Thread(this::closeAtExit);

    public Scratch(Path parent) throws IOException {
        Runtime.getRuntime().addShutdownHook(hook); // first, since it refuses once the JVM is ending
        Path made = Files.createTempDirectory(parent, "skerry-matrix").toAbsolutePath();
        folder = made;
        parts.push(() -> Defaults.delete(made));
    }

    public Path path(String name) {
        return folder.resolve(name);
    }

    public <T extends Closeable> T own(T part) {
        parts.push(part);
        return part;
    }

    public void onClose(Closeable action) {
        parts.push(action);
    }

    /** The last lines that Skerry's processes have logged. */
    public List<String> logTails() throws IOException {
        List<String> tails = new ArrayList<>();
        try (DirectoryStream<Path> logs = Files.newDirectoryStream(folder, "*.log")) {
            for (Path log : logs) {
                List<String> lines = new String(Files.readAllBytes(log), UTF_8).lines().toList();
                lines.stream().skip(Math.max(0, lines.size() - TAIL_LINES))
                        .forEach(line -> tails.add(log.getFileName() + ": " + line));
            }
        }
        return tails;
    }

    @Override
    public void close() throws IOException {
        try {
            closeParts();
        } finally {
            Runtime.getRuntime().removeShutdownHook(hook);
        }
    }

    private void closeAtExit() {
        try {
            closeParts();
        } catch (IOException e) {
            System.err.println("Cannot clean up: " + e.getMessage());
        }
    }

    private synchronized void closeParts() throws IOException {
        IOException failure = null;
        for (Closeable part = parts.poll(); part != null; part = parts.poll()) {
            try {
                part.close();
            } catch (IOException | RuntimeException e) {
                failure = failure != null ? failure : new IOException(e.toString(), e);
            }
        }
        if (failure != null) {
            throw failure;
        }
    }
}
