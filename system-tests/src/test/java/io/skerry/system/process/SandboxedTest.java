package io.skerry.system.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.Credentials;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a {@link Sandbox}. */
public abstract class SandboxedTest {
    public static final Credentials ROOT = new Credentials("TESTROOTKEY000000001",
            "a-test-secret-of-forty-characters-000001");

    protected Sandbox user;

    /** With the real environment, in which Maven finds its repository should the launcher have to build. */
    @BeforeAll
    static void build() throws IOException, InterruptedException {
        Process launcher = new ProcessBuilder(Sandbox.LAUNCHER, "--help").redirectErrorStream(true).start();
        String output = new String(launcher.getInputStream().readAllBytes(), UTF_8);
        assertThat(launcher.waitFor()).as(output).isZero();
    }

    @BeforeEach
    final void openSandbox(@TempDir Path folder) throws IOException {
        user = new Sandbox(folder);
    }

    @AfterEach
    final void closeSandbox() {
        user.close();
    }
}
