package io.skerry.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class LeanHeapTest {
    @Test
    void garbageDoesNotGrowTheHeapToItsLimit() throws Exception {
        Process jvm = new ProcessBuilder(Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseSerialGC", "-Xms96m", "-Xmx1536m", "-XX:NewSize=48m", "-XX:MaxNewSize=128m", "-cp",
                System.getProperty("java.class.path"), Litter.class.getName()).start();
        assertThat(Integer.parseInt(new String(jvm.getInputStream().readAllBytes(), UTF_8).strip())).isBetween(224,
                700);
    }

    /** Makes 1.5 GiB of garbage that lives long enough to grow old, and prints the most MiB that the heap had. */
    static final class Litter {
        private Litter() {}

        static void main() throws InterruptedException {
            LeanHeap.keep();
            byte[][] kept = new byte[64][];
            long most = 0;
            for (int made = 0; made < 1536; made++) {
                kept[made % kept.length] = new byte[1 << 20];
                most = Math.max(most, Runtime.getRuntime().totalMemory());
                Thread.sleep(made % 16 == 0 ? 5 : 0);
            }
            System.out.println(most >> 20);
        }
    }
}
