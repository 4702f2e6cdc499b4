package io.skerry.system.mount;

import static io.skerry.system.mount.Client.V4_2_ON_6_12;
import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.system.cluster.Member;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A mount of a node whose disk really runs out. It takes the right to mount a small one. */
class FullStoreIT extends MountTest {
    private static final int FILE_BYTES = 3 * MIB;
    private static final int ROOM_BYTES = 40 * MIB;

    @OnClients(shortForm = V4_2_ON_6_12)
    void aFullStoreSaysSoAndLosesNothing(Client client) throws Exception {
        Path disk = user.mountDisk(user.path("n1"), 1024);
        try {
            Member node = serveAndMount(client);
            assertThat(node.data()).isEqualTo(disk);
            fillAndRecover(node, disk.resolve("filler"));
        } finally {
            user.close();
            user.run("umount", "--lazy", disk.toString()).ok();
        }
    }

    private void fillAndRecover(Member node, Path filler) throws Exception {
        long available = Long.parseLong(guest.run("df --block-size=1 --output=avail /mnt | tail -1").strip());
        user.run("fallocate", "--length", Long.toString(available - ROOM_BYTES), filler.toString()).ok();

        List<byte[]> stored = new ArrayList<>();
        Job copy;
        do {
            assertThat(stored).as("files in room for %d bytes", ROOM_BYTES)
                    .hasSizeLessThan(2 * ROOM_BYTES / FILE_BYTES);
            stored.add(share("next", FILE_BYTES));
            copy = guest.start("cp $OUT/next /mnt/file-%d", stored.size() - 1);
        } while (copy.await() == 0);
        stored.removeLast();

        assertThat(copy.failure()).contains("No space left on device");
        assertThat(stored).hasSizeGreaterThan(ROOM_BYTES / FILE_BYTES / 2);
        assertThat(guest.start("dd if=$OUT/next of=/mnt/file-0 bs=3M conv=notrunc,fsync oflag=append").failure())
                .contains("No space left on device");
        guest.run("rm /mnt/file-0");

        node.kill();
        cluster.start(node);
        guest.forget();
        for (int n = 1; n < stored.size(); n++) {
            guest.run("cat /mnt/file-%d >$OUT/read", n);
            assertThat(shared.resolve("read")).hasBinaryContent(stored.get(n));
        }

        Files.delete(filler);
        byte[] again = share("next", FILE_BYTES);
        cluster.await("there is room again", () -> guest.start("cp $OUT/next /mnt/again").await() == 0);
        assertObject(node, "again", again);
    }
}
