package io.skerry.system.mount;

import static io.skerry.system.mount.Client.V4_2_ON_6_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.system.cluster.Member;
import java.util.List;
import java.util.stream.IntStream;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.S3Object;

/** A mount of one node, and S3 through another. No step waits, retries or empties a cache unless it says so. */
class SharingIT extends MountTest {
    private Member other;

    @OnClients(shortForm = V4_2_ON_6_1)
    void filesAndObjectsAreOne(Client client) throws Exception {
        List<Member> nodes = serve(client, size(2, 3));
        other = nodes.getFirst();
        mount(nodes.getLast().nfsPort(), "/mnt");

        for (int length : List.of(0, 1000, 70_000, 9 * MIB + 1)) {
            eachReadsWhatTheOtherWrote("file-" + length, length);
        }
        aRenamedDirectoryIsRenamedInListings();
        aRemovedFileStaysWhileItIsOpen();
        if (client.isV4()) {
            aDeletedObjectStaysWhileItIsOpen();
            readsUseLayoutsAndWritesOnlyWhereThatIsSafe();
        }
    }

    private void eachReadsWhatTheOtherWrote(String name, int length) throws Exception {
        byte[] written = share("written", length);
        guest.run("cp $OUT/written /mnt/%s", name);
        assertObject(other, name, written);

        byte[] patch = share("patch", length / 3);
        System.arraycopy(patch, 0, written, length / 2, patch.length);
        guest.run("dd if=$OUT/patch of=/mnt/%s bs=1M seek=%d oflag=seek_bytes conv=notrunc", name, length / 2);
        assertObject(other, name, written);

        put(other, name, share("replaced", length));
        put(other, "made/" + name, share("new", length));
        guest.run("cmp $OUT/replaced /mnt/%s; cmp $OUT/new /mnt/made/%1$s", name);
    }

    private void aRenamedDirectoryIsRenamedInListings() throws Exception {
        int count = size(20, 1100);
        guest.run("mkdir -p /mnt/before/deep; cd /mnt/before/deep; seq %d | xargs touch", count);
        List<String> keys = keysUnder("before/");
        assertThat(keys).containsAll(IntStream.rangeClosed(1, count).mapToObj(n -> "before/deep/" + n).toList());

        guest.run("mv /mnt/before /mnt/after");

        assertThat(keysUnder("after/")).isEqualTo(keys.stream().map(key -> key.replace("before", "after")).toList());
        assertThat(keysUnder("before")).isEmpty();
    }

    /** The client keeps such a file under a hidden name. */
    private void aRemovedFileStaysWhileItIsOpen() throws Exception {
        guest.run("mkdir /mnt/removed; printf kept >/mnt/removed/file");
        Job holder = holdOpen("/mnt/removed/file");

        guest.run("rm /mnt/removed/file");

        assertThat(holder.ask("read 0 4")).isEqualTo("kept");
        close(holder);
        cluster.await("the hidden name is gone", () -> keysUnder("removed/").equals(List.of("removed/")));
    }

    private void aDeletedObjectStaysWhileItIsOpen() throws Exception {
        guest.run("cd /mnt; seq -s - 100000 | tee open >closed");
        Job open = holdOpen("/mnt/open");
        Job openHandle = holdOpen("/mnt/open handle");
        Job closedHandle = holdOpen("/mnt/closed handle");

        try (S3Client s3 = other.s3()) {
            s3.deleteObject(delete -> delete.bucket(BUCKET).key("open"));
            s3.deleteObject(delete -> delete.bucket(BUCKET).key("closed"));
        }
        assertThat(keysUnder("open")).isEmpty();
        awaitStale("a file that was deleted later, and is not open", closedHandle);

        assertThat(open.ask("write 2 two")).isEqualTo("ok");
        assertThat(open.ask("read 0 9")).isEqualTo("1-two-4-5");
        close(open);
        if (FULL) {
            awaitStale("the file, now closed", openHandle);
        }
    }

    /** The holder's calls are direct, so each goes to a server. */
    private void readsUseLayoutsAndWritesOnlyWhereThatIsSafe() throws Exception {
        Job holder = holdOpen("/mnt/direct");
        MountStats before = guest.stats("/mnt");
        List<String> texts = List.of("one", "two", "six", "ten");
        for (String text : texts) {
            assertThat(holder.ask("write 0 " + text)).isEqualTo("ok");
            assertThat(holder.ask("read 0 3")).isEqualTo(text);
        }
        MountStats after = guest.stats("/mnt");
        close(holder);

        assertThat(after.readsByLayout() - before.readsByLayout()).isEqualTo(texts.size());
        assertThat(after.writesByLayout() > 0).as("writes by layout").isEqualTo(client.getsWriteLayouts());
        assertThat(after.calls("LAYOUTGET") - before.calls("LAYOUTGET")).as("at most one for each mode")
                .isLessThanOrEqualTo(2);
    }

    private void awaitStale(String what, Job handle) throws Exception {
        cluster.await(what + ", is gone", () -> {
            Thread.sleep(1000);
            return handle.ask("touch").equals("ESTALE");
        });
    }

    private List<String> keysUnder(String prefix) {
        try (S3Client s3 = other.s3()) {
            return s3.listObjectsV2Paginator(list -> list.bucket(BUCKET).prefix(prefix)).contents().stream()
                    .map(S3Object::key).toList();
        }
    }
}
