package io.skerry.system.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.system.cluster.Member;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;

/** Files, folders and locks in a mount that stays for the whole run. */
final class FuseChurner extends Churner implements Churner.Client {
    private final Path mount;

    FuseChurner(List<Member> nodes, Path mount, long seed) {
        super("fuse", nodes, seed);
        this.mount = mount;
    }

    @Override
    void round(Member node) throws Exception {
        turnOver(this);
        Path folder = Files.createDirectory(mount.resolve(newName()));
        try (FileChannel file = FileChannel.open(folder.resolve("locked"), StandardOpenOption.CREATE,
                StandardOpenOption.WRITE)) {
            assertThat(file.lock().isValid()).isTrue();
        }
        Files.delete(folder.resolve("locked"));
        Files.delete(folder);
    }

    @Override
    public void write(String name, String content) throws IOException {
        Files.writeString(mount.resolve(name), content);
    }

    @Override
    public String read(String name) throws IOException {
        return Files.readString(mount.resolve(name));
    }

    @Override
    public void delete(String name) throws IOException {
        Files.delete(mount.resolve(name));
    }
}
