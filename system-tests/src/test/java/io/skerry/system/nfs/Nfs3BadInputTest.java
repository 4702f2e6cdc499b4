package io.skerry.system.nfs;

import static io.skerry.api.file.NewAttributes.NONE;
import static io.skerry.system.Randoms.noise;
import static io.skerry.system.nfs.Nfs3Client.BADHANDLE;
import static io.skerry.system.nfs.Nfs3Client.FBIG;
import static io.skerry.system.nfs.Nfs3Client.INVAL;
import static io.skerry.system.nfs.Nfs3Client.MOUNT;
import static io.skerry.system.nfs.Nfs3Client.NAMETOOLONG;
import static io.skerry.system.nfs.Nfs3Client.NFS;
import static io.skerry.system.nfs.Nfs3Client.STALE;
import static io.skerry.system.nfs.Nfs3Client.UNSTABLE;
import static io.skerry.system.nfs.Nfs3Client.assertRefused;
import static io.skerry.system.nfs.Nfs3Client.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.skerry.api.BucketSettings;
import io.skerry.api.file.Export;
import io.skerry.api.file.NewAttributes;
import io.skerry.nfs.common.Handle;
import io.skerry.nfs.common.Handles;
import io.skerry.nfs.rpc.XdrReader;
import io.skerry.nfs.rpc.XdrWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** Bad arguments. {@code RpcServerTest} has the bad records, and the clients that stall. */
class Nfs3BadInputTest extends Nfs3Fixture {
    private static final int SERVERFAULT = 10_006;
    private static final int[] EXTREMES = {0, 1, 2, 3, 255, 256, 1 << 20, 1 << 28, Integer.MAX_VALUE, Integer.MIN_VALUE,
            -4, -1};

    @Test
    void aForgedHandleIsStaleAndAMalformedOneIsBad() {
        byte[] forged = root.clone();
        forged[19] = (byte) nfs.create(root, "file", 0644).file().inode();
        assertRefused(STALE, () -> nfs.getAttributes(forged));
        assertRefused(STALE, () -> nfs.rename(root, "file", forged, "file"));
        for (byte[] handle : List.of(new byte[0], new byte[root.length], Arrays.copyOf(root, 64),
                new Handles(server.node.fileHost().handleKey()).encode(Handle.PSEUDO_ROOT))) {
            assertRefused(BADHANDLE, () -> nfs.getAttributes(handle));
        }
        assertGarbage(call(1, new byte[65], _ -> {}));
    }

    @Test
    void aNewBucketDoesNotInheritTheHandlesOfItsName() {
        server.node.root().buckets().delete(bucket);
        server.node.root().buckets().create(bucket, BucketSettings.DEFAULT);
        server.node.root().admin().addExport(new Export(bucket, NfsNode.LOOPBACK, false, false, true));
        assertRefused(STALE, () -> nfs.getAttributes(root));
    }

    @Test
    void namesAndSizesPastTheirLimitsAreRefused() {
        byte[] file = nfs.create(root, "n".repeat(255), 0644).handle();
        assertRefused(NAMETOOLONG, () -> nfs.create(root, "é".repeat(128), 0644));
        assertRefused(NAMETOOLONG, () -> nfs.lookup(root, "n".repeat(500_000)));
        assertRefused(NAMETOOLONG, () -> nfs.symlink(root, "link", "t".repeat(4096)));
        for (String name : List.of("", "a/b", "a\0b")) {
            assertRefused(INVAL, () -> nfs.create(root, name, 0644));
        }
        assertRefused(INVAL, () -> nfs.call(12, root, out -> out.writeOpaque(new byte[]{-1}), XdrReader::remaining));
        for (long offset : new long[]{1L << 60, Long.MAX_VALUE, -1}) {
            assertRefused(FBIG, () -> nfs.write(file, offset, UNSTABLE, noise(2)));
            assertRefused(FBIG, () -> nfs.set(file, NONE.withSize(offset | 1)));
        }
        assertGarbage(call(7, file, out -> out.writeLong(0).writeInt(9).writeInt(0).writeOpaque(noise(8))));
        assertGarbage(call(7, file, out -> out.writeLong(0).writeInt(-1).writeInt(0).writeInt(-1)));
        assertGarbage(call(7, file,
                out -> out.writeLong(0).writeInt(1 + (1 << 20)).writeInt(0).writeOpaque(noise(1 + (1 << 20)))));
        assertThat(nfs.getAttributes(file).size()).isZero();
    }

    @Test
    void anOversizedRecordEndsOnlyItsOwnConnection() throws IOException {
        Nfs3Client other = connect("127.0.0.1", 0);
        assertThatThrownBy(() -> other.write(root, 0, UNSTABLE, new byte[2 << 20]))
                .isInstanceOf(UncheckedIOException.class);
        assertThat(nfs.getAttributes(root).type()).isEqualTo(2);
    }

    @Test
    void everyTruncatedCallIsGarbageAndChangesNothing() {
        List<byte[]> calls = oneCallOfEachProcedure();
        var before = List.of(nfs.getAttributes(root), nfs.getAttributes(nfs.lookup(root, "file")));
        for (byte[] call : calls) {
            for (int length = headerBytes(); length < call.length; length++) {
                assertGarbage(Arrays.copyOf(call, length));
            }
        }
        assertThat(List.of(nfs.getAttributes(root), nfs.getAttributes(nfs.lookup(root, "file")))).isEqualTo(before);
    }

    @Test
    void extremeValuesInAnyFieldNeverFaultTheServer() {
        long seed = new Random().nextLong();
        System.out.println("Seed " + seed);
        Random random = new Random(seed);
        for (byte[] call : oneCallOfEachProcedure()) {
            for (int at = headerBytes(); at < call.length; at += Integer.BYTES) {
                for (int round = 0; round < 4; round++) {
                    byte[] bad = ByteBuffer.wrap(call.clone()).putInt(0, random.nextInt())
                            .putInt(at, EXTREMES[random.nextInt(EXTREMES.length)]).array();
                    RpcClient.Reply reply = nfs.rpc().exchange(bad);
                    if (reply.acceptStatus() != RpcClient.GARBAGE_ARGS) {
                        assertThat(reply.acceptStatus()).as(Arrays.toString(bad)).isEqualTo(RpcClient.SUCCESS);
                        assertThat(reply.results().readInt()).as(Arrays.toString(bad)).isNotEqualTo(SERVERFAULT);
                    }
                }
            }
        }
    }

    private List<byte[]> oneCallOfEachProcedure() {
        byte[] file = nfs.create(root, "file", 0644).handle();
        NewAttributes all = new NewAttributes(0644, 1, 2, 0L, 4L, 5L);
        return List.of(call(1, file, _ -> {}),
                call(2, file, out -> write(out, all).writeBoolean(false)),
                call(3, root, out -> out.writeString("file")),
                call(4, file, out -> out.writeInt(1)),
                call(5, file, _ -> {}),
                call(6, file, out -> out.writeLong(0).writeInt(10)),
                call(7, file, out -> out.writeLong(0).writeInt(5).writeInt(2).writeOpaque(noise(5))),
                call(8, root, out -> write(out.writeString("new").writeInt(0), all)),
                call(9, root, out -> write(out.writeString("directory"), all)),
                call(10, root, out -> write(out.writeString("link"), all).writeString("target")),
                call(11, root, out -> write(out.writeString("device").writeInt(3), all).writeLong(1)),
                call(12, root, out -> out.writeString("link")),
                call(13, root, out -> out.writeString("directory")),
                call(14, root, out -> out.writeString("new").writeOpaque(root).writeString("newer")),
                call(15, file, out -> out.writeOpaque(root).writeString("second")),
                call(16, root, out -> out.writeLong(0).writeLong(0).writeInt(1000)),
                call(17, root, out -> out.writeLong(0).writeLong(0).writeInt(1000).writeInt(1000)),
                call(18, root, _ -> {}), call(19, root, _ -> {}), call(20, root, _ -> {}),
                call(21, file, out -> out.writeLong(0).writeInt(0)),
                nfs.rpc().encode(MOUNT, 3, 1, out -> out.writeString("/" + bucket + "/directory")));
    }

    private int headerBytes() {
        return nfs.rpc().encode(NFS, 3, 0, _ -> {}).length;
    }

    private byte[] call(int procedure, byte[] handle, Consumer<XdrWriter> arguments) {
        return nfs.rpc().encode(NFS, 3, procedure, out -> arguments.accept(out.writeOpaque(handle)));
    }

    private void assertGarbage(byte[] call) {
        assertThat(nfs.rpc().exchange(call).acceptStatus()).isEqualTo(RpcClient.GARBAGE_ARGS);
    }
}
