package io.skerry.system.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;

/** The Go programs under tools/. */
public final class GoProgram {
    private static final Set<String> BUILT = new HashSet<>();

    private GoProgram() {}

    /** Builds one once for all tests, in the real environment, where Go finds its modules. Returns its path. */
    public static synchronized String build(String name) throws IOException, InterruptedException {
        String program = Path.of("target", name).toAbsolutePath().toString();
        if (!BUILT.contains(name)) {
            Process go = new ProcessBuilder("go", "build", "-C",
                    Sandbox.CHECKOUT.resolve("tools").resolve(name).toString(), "-buildvcs=false", "-o", program)
                    .redirectErrorStream(true).start();
            String output = new String(go.getInputStream().readAllBytes(), UTF_8);
            assertThat(go.waitFor()).as(output).isZero();
            BUILT.add(name);
        }
        return program;
    }
}
