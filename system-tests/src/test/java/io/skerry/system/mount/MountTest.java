package io.skerry.system.mount;

import static io.skerry.system.Randoms.noise;
import static io.skerry.system.Randoms.seeded;
import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.system.cluster.ClusterTest;
import io.skerry.system.cluster.Journal;
import io.skerry.system.cluster.Member;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;

/**
 * Server processes that export a bucket, and a real Linux kernel that mounts it. {@code -Dnfs.full=true} runs the full
 * sizes on every {@link Client}. The guest's kernel log is kept beside the nodes' logs.
 */
abstract class MountTest extends ClusterTest {
    static final boolean FULL = Boolean.getBoolean("nfs.full");
    static final String BUCKET = "files";
    static final Duration LEASE = Duration.ofSeconds(15);
    static final int MIB = 1 << 20;
    /** What a node has taken and not yet made durable. */
    static final String BUFFERED_BYTES = "skerry_files_buffered_bytes";

    /** {@code -Dnfs.trace=nfs:*,nfs4:*} keeps those of the kernel's trace events beside the logs. */
    private static final String TRACED = System.getProperty("nfs.trace", "");

    final Random random = seeded();
    Client client;
    Guest guest;
    /** The guest's $OUT. */
    Path shared;

    @AfterEach
    final void stopGuest() throws IOException, InterruptedException {
        try (Guest ending = guest) {
            if (ending != null && !TRACED.isEmpty()) {
                ending.run("cat /sys/kernel/tracing/trace >$OUT/trace.log");
                Files.copy(shared.resolve("trace.log"), logs.resolve("trace.log"));
            }
        }
    }

    static int size(int shortForm, int fullForm) {
        return FULL ? fullForm : shortForm;
    }

    /** Boots the guest, forms a cluster, and exports {@link #BUCKET}. */
    List<Member> serve(Client chosen, int nodeCount, String... flags) throws Exception {
        client = chosen;
        shared = Files.createDirectory(user.path("shared"));
        guest = new Guest(client, shared, logs);
        List<Member> nodes = cluster.newNodes(nodeCount, flags);
        nodes.forEach(node -> node.with("--nfs-lease=" + LEASE.toSeconds() + "s"));
        cluster.form(nodes);
        try (S3Client s3 = nodes.getFirst().s3()) {
            s3.createBucket(create -> create.bucket(BUCKET));
        }
        cluster.skerry("export", "add", BUCKET, "--allow=127.0.0.0/8", "--no-root-squash", "--any-port").ok();
        assertThat(guest.run("uname -r")).startsWith(client.kernel + ".");
        if (!TRACED.isEmpty()) {
            guest.run("""
                    mount -t tracefs tracefs /sys/kernel/tracing
                    cd /sys/kernel/tracing
                    echo 65536 >buffer_size_kb
                    tr , '\\n' <<<'%s' >set_event
                    """, TRACED);
        }
        return nodes;
    }

    /** One node, mounted on /mnt. */
    Member serveAndMount(Client chosen) throws Exception {
        Member node = serve(chosen, 1).getFirst();
        mount(node.nfsPort(), "/mnt");
        return node;
    }

    void mount(int port, String mountPoint) throws IOException, InterruptedException {
        guest.run("mkdir -p %s; mount -t nfs -o %s 127.0.0.1:/%s %1$s", mountPoint, client.mountOptions(port), BUCKET);
        assertThat(guest.stats(mountPoint).version()).isEqualTo(client.version);
    }

    /** NFSv4 tells clients apart by their host names. The port must be one that the guest has not mounted. */
    void mountAsAnotherHost(int port, String mountPoint) throws IOException, InterruptedException {
        guest.run("mkdir -p %s; unshare --uts sh -c 'hostname host-%d && mount -t nfs -o %s 127.0.0.1:/%s %1$s'",
                mountPoint, port, client.mountOptions(port), BUCKET);
    }

    /** See {@code src/test/guest/hold-open}. */
    Job holdOpen(String arguments) throws IOException, InterruptedException {
        Job holder = guest.start("hold-open %s", arguments);
        assertThat(holder.takeLine()).isEqualTo("open");
        return holder;
    }

    static void close(Job holder) throws IOException, InterruptedException {
        holder.tell("close");
        holder.ok();
    }

    /** Random bytes, which the guest finds in $OUT. */
    byte[] share(String name, int length) throws IOException {
        byte[] bytes = noise(random, length);
        Files.write(shared.resolve(name), bytes);
        return bytes;
    }

    /**
     * Copies $OUT/source into a file, in a stream of writes rather than all at the close. It ends with fsync: Linux's
     * close returns without the pages that a fault during it makes the kernel send again.
     */
    Job startCopy(String name) throws IOException, InterruptedException {
        guest.run("echo %d >/proc/sys/vm/dirty_bytes", 32 * MIB);
        return guest.start("dd if=$OUT/source of=/mnt/%s bs=128K conv=notrunc,fsync", name);
    }

    /** Waits until a job has written so much more to /mnt, and a node holds bytes that are not yet durable. */
    void awaitUncommittedWrites(Job writer, long bytes, Member... nodes) throws Exception {
        long goal = guest.stats("/mnt").bytesWritten() + bytes;
        cluster.await(bytes / MIB + " MiB are written", () -> {
            assertRunning(writer);
            return guest.stats("/mnt").bytesWritten() >= goal;
        });
        while (true) { // without a pause, since the bytes are dirty only for moments
            assertRunning(writer);
            for (Member node : nodes) {
                double dirty = node.metric(BUFFERED_BYTES);
                if (dirty > 0) {
                    Journal.note("%s holds %.0f uncommitted bytes", node, dirty);
                    return;
                }
            }
        }
    }

    static void assertRunning(Job job) {
        assertThat(job.running()).as("the job still runs; it printed: %s", job.output()).isTrue();
    }

    static void put(Member node, String key, byte[] bytes) {
        try (S3Client s3 = node.s3()) {
            s3.putObject(put -> put.bucket(BUCKET).key(key), RequestBody.fromBytes(bytes));
        }
    }

    static void assertObject(Member node, String key, byte[] expected) {
        try (S3Client s3 = node.s3()) {
            byte[] stored = s3.getObjectAsBytes(get -> get.bucket(BUCKET).key(key)).asByteArrayUnsafe();
            assertThat(stored.length).as("the length of %s through %s", key, node).isEqualTo(expected.length);
            assertThat(Arrays.mismatch(stored, expected)).as("the first wrong byte of %s through %s", key, node)
                    .isEqualTo(-1);
        }
    }
}
