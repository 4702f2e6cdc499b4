package io.skerry.system.fuse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.Credentials;
import io.skerry.system.process.Child;
import io.skerry.system.process.Result;
import io.skerry.system.process.Sandbox;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** How {@code skerry mount} starts, refuses and ends. */
class MountCommandIT extends FuseTest {
    private static final String AS_NOBODY = "setpriv --reuid=65534 --regid=65534 --groups=777 ";
    /** In a mount namespace of its own, a /dev that is as udev leaves it, whatever this machine's is. */
    private static final String WITH_USUAL_DEVICES = """
            mount -t tmpfs -o mode=755 none /dev
            mknod -m 666 /dev/null c 1 3; mknod -m 666 /dev/random c 1 8; mknod -m 666 /dev/urandom c 1 9
            mknod -m 666 /dev/fuse c 10 229; ln -s /proc/self/fd /dev/fd
            """;

    @Test
    void sigtermCommitsOpenFilesAndFreesLocks() throws Exception {
        serve(1);
        Mount mount = mount("mnt");
        Child writer = start("""
                exec python3 -uc "
                import fcntl, mmap, os, signal
                file = os.open('mnt/file', os.O_RDWR | os.O_CREAT)
                fcntl.flock(file, fcntl.LOCK_EX)
                os.write(file, b'written and ......')
                mapped = mmap.mmap(file, 0)
                mapped[12:] = b'mapped'
                print('ready')
                signal.pause()"
                """);
        cluster.await("the file is written", () -> writer.out().contains("ready"));
        Child waiter = start("exec 9<mnt/file; echo opened; exec flock 9");
        Path waitingIn = Path.of("/proc/" + waiter.process().pid() + "/wchan");
        cluster.await("the second process waits for the lock",
                () -> waiter.out().contains("opened") && Files.readString(waitingIn).contains("request_wait_answer"));

        assertThat(mount.child().terminate()).extracting(Result::exit, Result::err).containsExactly(0, "");
        assertThat(await(waiter).exit()).isPositive();
        assertThat(mount.folder()).isEmptyDirectory();
        nodes.getFirst().kill();
        cluster.start(nodes.getFirst());
        assertThat(object("file")).asString(UTF_8).isEqualTo("written and mapped");

        mount("mnt", "--read-only");
        assertThat(shell("flock --nonblock mnt/file cat mnt/file")).isEqualTo("written and mapped");
        assertThat(await(start("touch mnt/new")).err()).contains("Read-only file system");
    }

    @Test
    void aHangUpUnmountsToo() throws Exception {
        serve(1);
        Path folder = Files.createDirectory(user.path("mnt"));
        Child mount = awaitMounted(folder,
                client().start("env", "--default-signal=HUP", Sandbox.LAUNCHER, "mount", BUCKET, "mnt")).child();
        shell("echo text >mnt/file; kill -HUP " + mount.process().pid());
        assertThat(await(mount)).extracting(Result::exit, Result::err).containsExactly(0, "");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void mvFromAMountOntoTheSameObjectKeepsIt() throws Exception {
        serve(1);
        mount("mnt");
        shell("echo only >mnt/file");
        client().skerry("mv", "mnt/file", "skerry://" + BUCKET + "/file").assertOneLineFailure(1, "not deleted");
        assertThat(object("file")).asString(UTF_8).isEqualTo("only\n");
    }

    @Test
    void aUserWhoIsNotRootMountsThroughFusermount() throws Exception {
        serve(1);
        installForNobody();
        Path folder = user.path("own/a, b");
        Mount mount = awaitMounted(folder, mountInNamespace("", AS_NOBODY, folder.toString()));
        String inside = "nsenter --mount --target " + mount.child().process().pid() + " ";

        assertThat(shell(inside + AS_NOBODY + "bash -euc 'cd \"$0\"; echo mine >file; chgrp 777 file; "
                + "stat -c %u:%g file; findmnt -no SOURCE,FSTYPE .' '" + folder + "'"))
                .containsIgnoringWhitespaces("65534:777 files fuse.skerry");
        assertThat(await(start(inside + "ls '" + folder + "'")).err()).contains("Permission denied");
        assertThat(object("file")).asString(UTF_8).isEqualTo("mine\n");

        Child watcher = start("exec " + inside + "sh -c 'echo inside; exec sleep 600'");
        cluster.await("the namespace is held", () -> watcher.out().contains("inside"));
        Path table = Path.of("/proc/" + watcher.process().pid() + "/mounts");
        assertThat(table).content().contains("fuse.skerry", "user_id=65534");
        assertThat(mount.child().terminate()).extracting(Result::exit, Result::err).containsExactly(0, "");
        assertThat(table).content().doesNotContain("user_id=65534");
    }

    @Test
    void whatIsWrongIsSaidInOneLineWithItsCure() throws Exception {
        serve(1);
        installForNobody();
        shell("mkdir empty; touch file");
        client().skerry("mount", BUCKET, "absent").assertOneLineFailure(1, "does not exist", "mkdir");
        client().skerry("mount", BUCKET, "file").assertOneLineFailure(1, "not a folder");
        client().skerry("mount", "absent", "empty").assertOneLineFailure(1, "absent", "skerry bucket create");
        client().withKey(new Credentials(ROOT.accessKey(), "x".repeat(40))).skerry("mount", BUCKET, "empty")
                .assertOneLineFailure(4, "key");
        try (Socket deaf = new Socket()) {
            deaf.bind(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0));
            String endpoint = "127.0.0.1:" + deaf.getLocalPort();
            client().skerry("mount", BUCKET, "empty", "--endpoint", endpoint).assertOneLineFailure(3, endpoint);
        }

        String own = "own/a, b";
        await(mountInNamespace("rm /dev/fuse", "", own)).assertOneLineFailure(1, "/dev/fuse is missing", "modprobe");
        await(mountInNamespace("chmod 600 /dev/fuse", AS_NOBODY, own)).assertOneLineFailure(1, "chmod 666 /dev/fuse");
        await(mountInNamespace("", AS_NOBODY, "empty")).assertOneLineFailure(1, "a folder of your own");
        await(mountInNamespace("mount --bind file $(command -v fusermount3)", AS_NOBODY, own))
                .assertOneLineFailure(1, "fusermount3", "install the package fuse3");
        await(mountInNamespace("mount --bind file /etc/fuse.conf; export SKERRY_ALLOW_OTHER=1", AS_NOBODY, own))
                .assertOneLineFailure(1, "user_allow_other");
        await(mountInNamespace("", "setpriv --bounding-set=-sys_admin ", own)).assertOneLineFailure(1, "SYS_ADMIN");
        assertThat(Path.of("/proc/self/mounts")).content().doesNotContain(user.path("").toString());

        mount("empty").child().kill();
        client().skerry("mount", BUCKET, "empty").assertOneLineFailure(1, "was killed", "umount");
    }

    /** The checkout may be where other users cannot reach. */
    private void installForNobody() throws IOException, InterruptedException {
        shell("cp -r '%s' dist; chmod -R a+rX dist; install -d -o 65534 own 'own/a, b'"
                .formatted(Sandbox.CHECKOUT.resolve("cli/target/dist")));
    }

    private Child mountInNamespace(String preparation, String as, String folder) throws IOException {
        return client().with("HOME", user.path("own")).start("unshare", "--mount", "bash", "-euc",
                WITH_USUAL_DEVICES + preparation + "\nexec " + as + "dist/bin/skerry mount " + BUCKET + " \"$0\"",
                folder);
    }
}
