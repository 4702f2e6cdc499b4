package io.skerry.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import com.sun.security.auth.module.UnixSystem;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * The {@link Profile}s of one user's nodes on this machine. Each node has its own file, and holds a lock beside it
 * while it runs. They live in the user's config folder or, where that cannot be written, in a private temporary one.
 */
final class Profiles {
    private static final String SUFFIX = ".credentials";
    private static final Set<PosixFilePermission> OWNER_ONLY = PosixFilePermissions.fromString("rwx------");

    private final long uid = new UnixSystem().getUid();
    private final Path home;
    private final Path fallback;

    /** A published profile. Its node counts as running until this is closed or the process ends. */
    record Published(Path file, boolean isNew, FileLock lock) implements AutoCloseable {
        @Override
        public void close() throws IOException {
            lock.channel().close();
        }
    }

    Profiles(Environment environment) {
        home = environment.configFolder();
        fallback = environment.temporaryFolder().resolve("skerry-" + uid);
    }

    Path home() {
        return home;
    }

    /** Publishes the profile of the node that holds the data folder. */
    Published publish(Path data, Profile profile) throws IOException {
        Path real = data.toRealPath();
        // The folder tells the nodes of one cluster apart, and the cluster those that used one folder in turn.
        String name = "node-" + HexFormat.of().toHexDigits(
                UUID.nameUUIDFromBytes((profile.clusterId() + real).getBytes(UTF_8)).getMostSignificantBits());
        try {
            Files.createDirectories(home, PosixFilePermissions.asFileAttribute(OWNER_ONLY));
            return publish(home.resolve(name + SUFFIX), profile.format(real));
        } catch (IOException unwritable) {
            try {
                Files.createDirectories(fallback, PosixFilePermissions.asFileAttribute(OWNER_ONLY));
                if (isPrivate(fallback)) {
                    return publish(fallback.resolve(name + SUFFIX), profile.format(real));
                }
            } catch (IOException e) {
                unwritable.addSuppressed(e);
            }
            throw unwritable;
        }
    }

    List<Profile> running() {
        return Stream.concat(filesIn(home), isPrivate(fallback) ? filesIn(fallback) : Stream.empty())
                .flatMap(file -> readIfRunning(file).stream()).toList();
    }

    private static Published publish(Path file, String text) throws IOException {
        boolean isNew = !Files.exists(file);
        Path draft = Files.createTempFile(file.getParent(), "draft", null); // readable by its owner alone
        try {
            Files.move(Files.writeString(draft, text), file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
        FileChannel lock = FileChannel.open(lockOf(file), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        try {
            return new Published(file, isNew, lock.lock());
        } catch (IOException e) {
            lock.close();
            throw e;
        }
    }

    private static Optional<Profile> readIfRunning(Path file) {
        try (FileChannel lock = FileChannel.open(lockOf(file))) {
            boolean running = lock.tryLock(0, Long.MAX_VALUE, true) == null;
            return running ? Profile.parse(Files.readString(file)) : Optional.empty();
        } catch (IOException _) {
            return Optional.empty();
        }
    }

    private static Stream<Path> filesIn(Path folder) {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> file.toString().endsWith(SUFFIX)).toList().stream();
        } catch (IOException _) {
            return Stream.empty();
        }
    }

    /** Anyone can make a folder of this name in a shared place, to read the keys or to plant an endpoint. */
    private boolean isPrivate(Path folder) {
        try {
            return Files.getAttribute(folder, "unix:uid", NOFOLLOW_LINKS) instanceof Integer owner
                    && Integer.toUnsignedLong(owner) == uid
                    && Files.getPosixFilePermissions(folder, NOFOLLOW_LINKS).equals(OWNER_ONLY);
        } catch (IOException _) {
            return false;
        }
    }

    private static Path lockOf(Path file) {
        return Path.of(file + ".lock");
    }
}
