package io.skerry.system.mount;

import static io.skerry.system.mount.Client.V4_2_ON_6_12;
import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.system.cluster.Journal;
import io.skerry.system.cluster.Member;
import io.skerry.system.mount.Guest.Traffic;
import java.io.IOException;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/** pNFS on three nodes. The first is mounted, and the faults hit the other two. */
class DataServersIT extends MountTest {
    private static final int FILES = 16;

    private List<Member> nodes;
    private int probes;

    /** A file that is held open, so that the client keeps its layout. */
    private record Placed(String name, Member dataServer, Job holder) {}

    @OnClients(versions = {"4.1", "4.2"}, shortForm = V4_2_ON_6_12)
    void dataSpreadsOverTheNodesAndOutlivesTheirFaults(Client client) throws Exception {
        nodes = serve(client, 3);
        mount(nodes.getFirst().nfsPort(), "/mnt");

        dataMovesToAndFromSeveralNodes();
        if (client.getsWriteLayouts()) {
            aWriteThatAPausedNodeHadNotReadStaysOverwritten();
            writesThatAPausedNodeHadBufferedStayOverwritten();
            aWriterOutlivesItsDataServer();
        }
    }

    private void dataMovesToAndFromSeveralNodes() throws Exception {
        byte[] source = share("source", MIB);

        // The files stay open, since the kernel hangs up on a data server once it has no layout that names it.
        Job files = guest.start("""
                for n in {1..%d}; do
                  exec {file}<>/mnt/spread-$n
                  cat $OUT/source >/mnt/spread-$n
                  dd if=/mnt/spread-$n bs=1M iflag=direct status=none | cmp $OUT/source
                done
                echo moved
                read
                """, FILES);
        assertThat(files.takeLine()).isEqualTo("moved");

        MountStats stats = guest.stats("/mnt");
        assertThat(stats.layoutType()).isEqualTo("LAYOUT_FLEX_FILES");
        assertThat(stats.readsByLayout()).isGreaterThanOrEqualTo(FILES);
        Map<Integer, Traffic> traffic = guest.traffic();
        close(files);
        nodes.forEach(node -> Journal.note("%s: %s", node, traffic.get(node.nfsPort())));
        Function<Member, Traffic> moved = node -> traffic.getOrDefault(node.nfsPort(), Traffic.NONE);
        List<Member> givers = nodes.stream().filter(node -> moved.apply(node).received() > MIB).toList();
        List<Member> takers = nodes.stream().filter(node -> moved.apply(node).sent() > MIB).toList();
        assertThat(givers).as("nodes that gave a whole file").hasSizeGreaterThan(1);
        if (client.getsWriteLayouts()) {
            assertThat(stats.writesByLayout()).isGreaterThanOrEqualTo(FILES);
            assertThat(takers).as("nodes that took a whole file").containsAll(givers);
        } else {
            assertThat(stats.writesByLayout()).isZero();
            assertThat(takers).as("nodes that took a whole file").containsExactly(nodes.getFirst());
        }
        for (int n = 1; n <= FILES; n++) {
            assertObject(nodes.get(n % nodes.size()), "spread-" + n, source);
        }
    }

    /** The write is small and asks to be stable, so all of it waits in the socket, and it needs no COMMIT. */
    private void aWriteThatAPausedNodeHadNotReadStaysOverwritten() throws Exception {
        Placed file = placeOnAnotherNode();
        int length = 16 << 10;
        share("old", length);

        file.dataServer().setPaused(true);
        startOldWrite(file, length).ok();

        assertThat(unreadBytes(file.dataServer())).as("bytes that wait for the paused node").isGreaterThan(length);
        overwriteAndResume(file, length);
    }

    private void writesThatAPausedNodeHadBufferedStayOverwritten() throws Exception {
        Placed file = placeOnAnotherNode();
        int length = 32 * MIB;
        share("old", length);

        Job writer = startOldWrite(file, length);
        awaitUncommittedWrites(writer, 0, file.dataServer());
        file.dataServer().setPaused(true);

        assertRunning(writer);
        writer.ok();
        overwriteAndResume(file, length);
    }

    private Job startOldWrite(Placed file, int length) throws IOException {
        return guest.start("dd if=$OUT/old of=/mnt/%s bs=%d iflag=fullblock conv=notrunc oflag=direct", file.name(),
                length);
    }

    private void overwriteAndResume(Placed file, int length) throws Exception {
        Member paused = file.dataServer();
        byte[] latest = share("latest", length);
        guest.run("dd if=$OUT/latest of=/mnt/%s bs=1M conv=notrunc,fsync", file.name());
        close(file.holder());
        assertObject(nodes.getFirst(), file.name(), latest);

        paused.setPaused(false);
        cluster.awaitHealthy();
        cluster.await(paused + " has stored or dropped all that it held",
                () -> unreadBytes(paused) == 0 && paused.metric(BUFFERED_BYTES) == 0);

        nodes.forEach(node -> assertObject(node, file.name(), latest));
        guest.forget();
        guest.run("cmp $OUT/latest /mnt/%s", file.name());
    }

    private void aWriterOutlivesItsDataServer() throws Exception {
        Placed file = placeOnAnotherNode();
        byte[] source = share("source", size(64, 128) * MIB);
        long before = guest.stats("/mnt").bytesWritten();

        Job writer = startCopy(file.name());
        awaitUncommittedWrites(writer, source.length / 8, file.dataServer());
        file.dataServer().kill();

        assertThat(guest.stats("/mnt").bytesWritten() - before).as("bytes written at the kill")
                .isLessThan(source.length);
        writer.ok();
        cluster.running().forEach(node -> assertObject(node, file.name(), source));
        guest.forget();
        guest.run("cmp $OUT/source /mnt/%s", file.name());
    }

    /** Makes files until the bytes of one go to a node that is not the mounted one. */
    private Placed placeOnAnotherNode() throws Exception {
        String probe = "x".repeat(8000);
        for (int tried = 0; tried < 50; tried++) {
            String name = "placed-" + probes++;
            Job holder = holdOpen("/mnt/" + name);
            Map<Integer, Traffic> before = guest.traffic();
            holder.tell("write 0 " + probe);
            assertThat(holder.takeLine()).isEqualTo("ok");
            Map<Integer, Traffic> after = guest.traffic();
            ToLongFunction<Member> sent = node -> after.getOrDefault(node.nfsPort(), Traffic.NONE).sent()
                    - before.getOrDefault(node.nfsPort(), Traffic.NONE).sent();
            Member busiest = Collections.max(nodes.subList(1, nodes.size()), Comparator.comparingLong(sent));
            if (sent.applyAsLong(busiest) > probe.length()) {
                Journal.note("%s is written through %s", name, busiest);
                return new Placed(name, busiest, holder);
            }
            close(holder);
        }
        throw new AssertionError("Every file was written through the mounted node");
    }

    /** What this machine's kernel has received on the node's NFS connections, and the node has not read. */
    private long unreadBytes(Member node) throws IOException, InterruptedException {
        return user.run("ss", "--tcp", "--numeric", "--no-header", "state", "connected", "sport", "=",
                ":" + node.nfsPort()).ok().lines().mapToLong(line -> Long.parseLong(line.split("\\s+", -1)[1])).sum();
    }
}
