package io.skerry.benchmarks.matrix;

import static java.util.Objects.requireNonNull;

import io.skerry.benchmarks.server.Programs;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Locale;

/** Has async-profiler draw flame graphs of Java processes that are already running. */
final class Profiler {
    enum Event {
        CPU("event=cpu,interval=2ms"),
        ALLOC("event=alloc,total");

        private final String options;

        Event(String options) {
            this.options = options;
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private static final Path JCMD = Path.of(System.getProperty("java.home"), "bin", "jcmd");

    private final Path folder;
    private final Path library;

    Profiler(Path folder) throws IOException {
        this.folder = folder.toAbsolutePath();
        String platform = System.getProperty("os.arch").equals("aarch64") ? "linux-arm64" : "linux-x64";
        library = Files.createTempFile("libasyncProfiler", ".so");
        library.toFile().deleteOnExit();
        try (InputStream in = Profiler.class.getResourceAsStream("/" + platform + "/libasyncProfiler.so")) {
            Files.copy(requireNonNull(in, "async-profiler is not on the class path"), library,
                    StandardCopyOption.REPLACE_EXISTING);
        }
    }

    void start(Event event, List<ProcessHandle> processes) throws IOException {
        for (ProcessHandle process : processes) {
            command(process, "start," + event.options);
        }
    }

    /** Writes a page for each process, and the same stacks as lines of text. */
    void stop(Event event, List<ProcessHandle> processes, Cell cell) throws IOException {
        for (int number = 0; number < processes.size(); number++) {
            Path stem = folder.resolve(cell.name().replace('/', '.') + "." + event + "." + number);
            command(processes.get(number), "stop," + event.options + ",file=" + stem + ".html");
            command(processes.get(number), "dump," + event.options + ",file=" + stem + ".collapsed");
            System.err.println("Wrote " + stem + ".html");
        }
    }

    private void command(ProcessHandle process, String options) throws IOException {
        String answer = Programs.run(JCMD, process.pid(), "JVMTI.agent_load", library, '"' + options + '"');
        if (!answer.contains("return code: 0")) {
            throw new IOException("async-profiler refused " + options + ": " + answer.strip());
        }
    }
}
