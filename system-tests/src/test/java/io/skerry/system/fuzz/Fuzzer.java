package io.skerry.system.fuzz;

import com.code_intelligence.jazzer.Jazzer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs Jazzer on one {@link Target}, for tools/fuzz. The first byte of an input chooses the {@link Part}. */
public final class Fuzzer {
    /** They look for injections, and steer inputs towards the names of hosts, programs and files. */
    private static final List<String> SANITIZERS = List.of("BigDecimal", "ClojureLangHooks", "Deserialization",
            "ExpressionLanguageInjection", "FilePathTraversal", "LdapInjection", "NamingContextLookup",
            "OsCommandInjection", "ReflectiveCall", "RegexInjection", "RegexRoadblocks", "ScriptEngineInjection",
            "ServerSideRequestForgery", "SqlInjection", "TemplateInjection", "UnsafeSanitizer", "XPathInjection",
            "XmlParserSsrfGuidance");
    /** More than a brief run takes, or reading a corpus, so that those leave no input out. */
    private static final Duration HEAD_START = Duration.ofMinutes(1);
    private static final String CLASS_PATH = "java.class.path";
    private static final List<Part> PARTS = new ArrayList<>();

    private static Target target;
    private static Path folder;
    private static String classPath;

    private Fuzzer() {}

    /** Takes the target, its folder, and then flags and inputs for Jazzer, which override those here. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        target = Target.named(arguments[0]);
        folder = Path.of(arguments[1]);
        // Any other error in the log fails the run. This one is about the damage that the fuzzer does.
        System.setProperty("org.slf4j.simpleLogger.log.io.skerry.server.blob.Problems", "off");
        System.setProperty("org.slf4j.simpleLogger.defaultLogLevel", "error");
        Vocabulary.write(target.packages(), folder.resolve("dictionary"));
        String instrumented = target.packages().stream().map(name -> name + ".**").collect(Collectors.joining(":"));
        // What the parts themselves compare would only distract the fuzzer.
        String parts = String.join(":", target.parts());
        Stream<String> flags = Stream.of("--target_class=" + Fuzzer.class.getName(), "--mutator_framework=false",
                "--instrumentation_includes=" + instrumented, "--custom_hook_includes=" + instrumented,
                "--instrumentation_excludes=" + parts, "--custom_hook_excludes=" + parts,
                "--disabled_hooks=" + SANITIZERS.stream().map(name -> "com.code_intelligence.jazzer.sanitizers." + name)
                        .collect(Collectors.joining(":")),
                "--reproducer_path=" + folder.resolve("findings"),
                "-artifact_prefix=" + folder.resolve("findings") + "/",
                "-dict=" + folder.resolve("dictionary"), "-runs=" + target.briefRuns(), "-max_len=8192", "-timeout=60",
                "-len_control=20");
        // Jazzer would read every class of every library, which takes longer than a brief run.
        classPath = System.setProperty(CLASS_PATH, "");
        Jazzer.main(Stream.concat(flags, Stream.of(arguments).skip(2)).toArray(String[]::new));
    }

    /** Jazzer calls this once it instruments the classes that are loaded, and before it reads any input. */
    public static void fuzzerInitialize() throws Throwable {
        System.setProperty(CLASS_PATH, classPath);
        for (String name : target.parts()) {
            Part part = new Part(name);
            int number = 0;
            for (byte[] seed : part.seeds()) {
                byte[] input = new byte[seed.length + 1];
                input[0] = (byte) PARTS.size();
                System.arraycopy(seed, 0, input, 1, seed.length);
                Files.write(folder.resolve("seeds").resolve(PARTS.size() + "-" + number++), input);
            }
            PARTS.add(part);
        }
    }

    public static void fuzzerTestOneInput(byte[] input) throws Throwable {
        if (input.length > 0) {
            Part part = PARTS.get(Byte.toUnsignedInt(input[0]) % PARTS.size());
            if (!isOverItsShare(part)) {
                part.run(Arrays.copyOfRange(input, 1, input.length));
            }
        }
    }

    /** A part with a node is a hundred times slower than the rest, and would leave them no time. */
    private static boolean isOverItsShare(Part part) {
        long others = 0;
        for (Part other : PARTS) {
            others += other.equals(part) ? 0 : other.spentNanos();
        }
        return PARTS.size() > 1 && part.spentNanos() > 2 * others + HEAD_START.toNanos();
    }

    public static void fuzzerTearDown() throws IOException {
        for (Part part : PARTS) {
            part.close();
        }
        long cpuSeconds = ProcessHandle.current().info().totalCpuDuration().orElseThrow().toSeconds();
        System.err.println(
                "Summary: " + cpuSeconds + " s of CPU, " + PARTS.stream().mapToLong(Part::inputs).sum() + " inputs: "
                        + PARTS.stream().map(Part::summary).collect(Collectors.joining(", ")));
    }
}
