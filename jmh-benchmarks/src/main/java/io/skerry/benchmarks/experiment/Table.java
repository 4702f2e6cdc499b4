package io.skerry.benchmarks.experiment;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.Stream;

/** A Markdown table that is printed and saved row by row, so that a run that is cut short leaves what it has. */
final class Table {
    private final Path file;

    /** The first column is text, and the others are numbers. */
    Table(Path folder, String name, String firstHead, List<String> heads) throws IOException {
        file = Files.writeString(Files.createDirectories(folder).resolve(name), "");
        row(firstHead, heads.stream());
        row("---", heads.stream().map(_ -> "--:"));
    }

    void row(String title, Stream<String> cells) throws IOException {
        print("| " + title + " | " + String.join(" | ", cells.toList()) + " |");
    }

    /** A paragraph below the rows. */
    void note(String text) throws IOException {
        print("\n" + text);
    }

    private void print(String line) throws IOException {
        System.out.println(line);
        Files.writeString(file, line + "\n", StandardOpenOption.APPEND);
    }
}
