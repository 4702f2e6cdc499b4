package io.skerry.system.nfs;

import static io.skerry.api.file.NewAttributes.NONE;
import static io.skerry.system.Randoms.noise;
import static io.skerry.system.nfs.Nfs3Client.ACCES;
import static io.skerry.system.nfs.Nfs3Client.MOUNT;
import static io.skerry.system.nfs.Nfs3Client.NOENT;
import static io.skerry.system.nfs.Nfs3Client.NOTDIR;
import static io.skerry.system.nfs.Nfs3Client.PERM;
import static io.skerry.system.nfs.Nfs3Client.ROFS;
import static io.skerry.system.nfs.Nfs3Client.STALE;
import static io.skerry.system.nfs.Nfs3Client.UNSTABLE;
import static io.skerry.system.nfs.Nfs3Client.assertRefused;
import static io.skerry.system.nfs.Nfs3Client.string;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import io.skerry.api.file.Export;
import io.skerry.api.file.Subnet;
import io.skerry.api.file.User;
import io.skerry.nfs.rpc.XdrReader;
import java.io.IOException;
import java.net.BindException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class Nfs3ExportsTest extends Nfs3Fixture {
    @Test
    void aDirectoryBelowABucketMountsForWhoMayReachIt() {
        byte[] outer = nfs.mkdir(root, "outer", 0700).handle();
        byte[] inner = nfs.mkdir(outer, "inner", 0777).handle();
        nfs.create(root, "file", 0644);
        assertThat(nfs.mount("/" + bucket + "//outer/./inner/")).isEqualTo(inner);
        assertThat(nfs.mount("/" + bucket + "/../..")).isEqualTo(root);
        assertRefused(NOTDIR, () -> nfs.mount("/" + bucket + "/file"));
        for (String path : List.of("", "/", "/No Such\0", "/" + server.newBucket(), "/" + bucket + "/none")) {
            assertRefused(NOENT, () -> nfs.mount(path));
        }
        nfs.rpc().actAs(null);
        assertThat(nfs.mount("/" + bucket)).isEqualTo(root);
        assertRefused(ACCES, () -> nfs.mount("/" + bucket + "/outer/inner"));
    }

    @Test
    void anotherNetworkNeitherSeesNorUsesABucket() throws IOException {
        export("127.0.0.1/32", false, false, true);
        server.node.root().admin().removeExports(bucket, NfsNode.LOOPBACK);
        Nfs3Client stranger = connect("127.0.0.2", 0);
        assertRefused(NOENT, () -> stranger.mount("/" + bucket));
        assertRefused(ACCES, () -> stranger.getAttributes(root));
        assertThat(exportsSeenBy(nfs)).contains("/" + bucket + " 127.0.0.1/32");
        assertThat(mountsSeenBy(nfs)).contains("127.0.0.1:/" + bucket);
        assertThat(exportsSeenBy(stranger)).noneMatch(line -> line.startsWith("/" + bucket + " "));
        assertThat(mountsSeenBy(stranger)).doesNotContain("127.0.0.1:/" + bucket);
    }

    @Test
    void unmountingShortensTheListOfMounts() throws IOException {
        Nfs3Client second = connect("127.0.0.2", 0);
        second.mount("/" + bucket);
        nfs.rpc().call(MOUNT, 3, 3, out -> out.writeString("/" + bucket + "/"));
        assertThat(mountsSeenBy(nfs)).contains("127.0.0.2:/" + bucket).doesNotContain("127.0.0.1:/" + bucket);
        second.rpc().call(MOUNT, 3, 4, _ -> {});
        assertThat(mountsSeenBy(nfs)).doesNotContain("127.0.0.2:/" + bucket);
    }

    @Test
    void theNarrowestExportAppliesAndReadOnlyRefusesEveryChange() throws IOException {
        byte[] file = nfs.create(root, "file", 0666).handle();
        export("127.0.0.1/32", true, false, true);
        assertRefused(ROFS, () -> nfs.set(file, NONE.withMode(0)));
        assertRefused(ROFS, () -> nfs.write(file, 0, UNSTABLE, noise(1)));
        assertRefused(ROFS, () -> nfs.create(root, "new", 0644));
        assertRefused(ROFS, () -> nfs.mkdir(root, "new", 0755));
        assertRefused(ROFS, () -> nfs.symlink(root, "new", "target"));
        assertRefused(ROFS, () -> nfs.mknod(root, "new", 7, null));
        assertRefused(ROFS, () -> nfs.remove(root, "file"));
        assertRefused(ROFS, () -> nfs.rmdir(root, "file"));
        assertRefused(ROFS, () -> nfs.rename(root, "file", root, "new"));
        assertRefused(ROFS, () -> nfs.link(file, root, "new"));
        assertThat(nfs.access(file)).isEqualTo(1);

        connect("127.0.0.2", 0).write(file, 0, UNSTABLE, noise(5));
        assertThat(nfs.read(file, 0, 100).bytes()).isEqualTo(noise(5));
    }

    @Test
    void squashingMakesNobodyOfUserAndGroupZero() {
        byte[] file = nfs.create(root, "file", 0660).handle();
        export("127.0.0.0/8", false, true, true);
        for (User user : List.of(User.ROOT, User.of(5, 0), new User(5, 5, List.of(7, 0), false))) {
            nfs.rpc().actAs(user);
            assertRefused(ACCES, () -> nfs.read(file, 0, 1));
        }
        assertThat(nfs.create(root, "user", 0644).file()).extracting("uid", "gid").containsExactly(5, 5);
        nfs.rpc().actAs(User.ROOT);
        assertThat(nfs.create(root, "root", 0644).file()).extracting("uid", "gid").containsExactly(65_534, 65_534);
    }

    @Test
    void onlyAPrivilegedPortGetsInByDefault() throws IOException {
        export("127.0.0.0/8", false, false, false);
        assertRefused(PERM, () -> nfs.mount("/" + bucket));
        assertRefused(PERM, () -> nfs.getAttributes(root));
        assertThat(connectPrivileged().mount("/" + bucket)).isEqualTo(root);
    }

    @Test
    void removingAnExportStopsItsHandlesAtOnceUntilItIsBack() {
        server.node.root().admin().removeExports(bucket, null);
        assertRefused(STALE, () -> nfs.getAttributes(root));
        export("127.0.0.0/8", false, false, true);
        assertThat(nfs.getAttributes(root).type()).isEqualTo(2);
    }

    private Nfs3Client connectPrivileged() throws IOException {
        for (int port = 1023; port > 1000; port--) {
            try {
                return connect("127.0.0.3", port);
            } catch (BindException e) {
                System.out.println("Port " + port + ": " + e.getMessage());
            }
        }
        return abort("This user cannot bind a port below 1024");
    }

    private void export(String network, boolean readOnly, boolean rootSquash, boolean anyPort) {
        server.node.root().admin().addExport(new Export(bucket, Subnet.parse(network), readOnly, rootSquash, anyPort));
    }

    private static List<String> exportsSeenBy(Nfs3Client client) {
        List<String> lines = new ArrayList<>();
        XdrReader in = client.rpc().call(MOUNT, 3, 5, _ -> {});
        while (in.readBoolean()) {
            String path = string(in);
            while (in.readBoolean()) {
                lines.add(path + " " + string(in));
            }
        }
        return lines;
    }

    private static List<String> mountsSeenBy(Nfs3Client client) {
        List<String> lines = new ArrayList<>();
        XdrReader in = client.rpc().call(MOUNT, 3, 2, _ -> {});
        while (in.readBoolean()) {
            lines.add(string(in) + ":" + string(in));
        }
        return lines;
    }
}
