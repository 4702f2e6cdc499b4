package io.skerry.system.process;

import java.io.IOException;
import java.nio.file.Path;

/** The load generator in tools/s3load. */
public final class S3load {
    private static final Path PROGRAM = Path.of("target/s3load").toAbsolutePath();
    private static boolean built;

    private S3load() {}

    /** Builds it once for all tests, and returns its path. */
    public static synchronized String program(Sandbox user) throws IOException, InterruptedException {
        if (!built) {
            user.with("GOCACHE", PROGRAM.resolveSibling("go")).run("go", "build", "-C",
                    Sandbox.CHECKOUT.resolve("tools/s3load").toString(), "-buildvcs=false", "-o", PROGRAM.toString())
                    .ok();
            built = true;
        }
        return PROGRAM.toString();
    }
}
