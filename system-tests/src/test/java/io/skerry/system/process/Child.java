package io.skerry.system.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A process whose output goes to files, so that it never blocks on a pipe. */
public record Child(Process process, Path outFile, Path errFile) {
    public String out() throws IOException {
        return new String(Files.readAllBytes(outFile), UTF_8);
    }

    public String err() throws IOException {
        return new String(Files.readAllBytes(errFile), UTF_8);
    }

    public Result await() throws IOException, InterruptedException {
        return new Result(process.waitFor(), out(), err());
    }

    /** SIGTERM. */
    public Result terminate() throws IOException, InterruptedException {
        process.destroy();
        return await();
    }

    /** SIGKILL. */
    public void kill() {
        if (process.isAlive()) { // or onExit would wait for whichever process has its id by now
            process.destroyForcibly().onExit().join();
        }
    }
}
