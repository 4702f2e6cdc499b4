package io.skerry.system.fuse;

import static io.skerry.system.Randoms.seeded;
import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.system.cluster.Cluster;
import io.skerry.system.cluster.ClusterTest;
import io.skerry.system.cluster.Member;
import io.skerry.system.process.Child;
import io.skerry.system.process.Result;
import io.skerry.system.process.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import software.amazon.awssdk.services.s3.S3Client;

/** Server processes, and {@code skerry mount} on this machine's kernel. {@code -Dfuse.full=true} runs the full sizes. */
public abstract class FuseTest extends ClusterTest {
    static final boolean FULL = Boolean.getBoolean("fuse.full");
    protected static final String BUCKET = "files";
    static final int MIB = 1 << 20;
    static final Path PROGRAMS = Sandbox.CHECKOUT.resolve("system-tests/src/test/guest");

    protected final Random random = seeded();
    List<Member> nodes;

    private final List<Mount> mounts = new ArrayList<>();

    protected record Mount(Child child, Path folder) {}

    /** Before the test's folder is deleted, which would reach into the mounts. */
    @AfterEach
    final void unmount() throws IOException, InterruptedException {
        for (Mount mount : mounts) {
            mount.child().kill();
            user.run("umount", "--lazy", mount.folder().toString());
            System.out.print(mount.child().err());
        }
    }

    static int size(int shortForm, int fullForm) {
        return FULL ? fullForm : shortForm;
    }

    /** Forms a cluster that has {@link #BUCKET}, and lets other users into the test's folder. */
    void serve(int nodeCount) throws Exception {
        nodes = cluster.newNodes(nodeCount);
        cluster.form(nodes);
        try (S3Client s3 = nodes.getFirst().s3()) {
            s3.createBucket(create -> create.bucket(BUCKET));
        }
        shell("chmod 755 .");
    }

    /** A user who knows one running node, and no other. */
    Sandbox client() {
        return user.withKey(ROOT).with("SKERRY_ENDPOINT", cluster.running().getFirst().endpoint());
    }

    protected Mount mount(String name, String... flags) throws Exception {
        Path folder = Files.createDirectories(user.path(name));
        return awaitMounted(folder, client().start(Sandbox.LAUNCHER,
                Stream.concat(Stream.of("mount", BUCKET, folder.toString()), Stream.of(flags)).toArray(String[]::new)));
    }

    Mount awaitMounted(Path folder, Child child) throws Exception {
        mounts.add(new Mount(child, folder));
        cluster.await(folder.getFileName() + " is mounted", () -> {
            assertThat(child.process().isAlive()).as("the mount runs; it printed: %s", child.err()).isTrue();
            return child.out().contains("Mounted");
        });
        return mounts.getLast();
    }

    /** Runs in the test's folder, which is $OUT, with the programs of the NFS tests at hand. */
    Child start(String script) throws IOException {
        return user.with("OUT", user.path("")).with("PATH", PROGRAMS + ":" + System.getenv("PATH"))
                .with("LC_ALL", "C.UTF-8").start("bash", "-euo", "pipefail", "-c", script);
    }

    String shell(String script) throws IOException, InterruptedException {
        return await(start(script)).ok();
    }

    static Result await(Child child) throws IOException, InterruptedException {
        assertThat(child.process().waitFor(Cluster.PATIENCE.multipliedBy(size(1, 20))))
                .as("the end of %s, which has printed %s", child.process().info().commandLine(), child.err()).isTrue();
        return child.await();
    }

    byte[] object(String key) {
        try (S3Client s3 = cluster.running().getFirst().s3()) {
            return s3.getObjectAsBytes(get -> get.bucket(BUCKET).key(key)).asByteArrayUnsafe();
        }
    }
}
