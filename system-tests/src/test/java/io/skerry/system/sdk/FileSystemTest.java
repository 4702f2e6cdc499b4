package io.skerry.system.sdk;

import static io.skerry.system.Randoms.noise;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.skerry.sdk.Skerry;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.channels.NonWritableChannelException;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.AtomicMoveNotSupportedException;
import java.nio.file.ClosedFileSystemException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystemAlreadyExistsException;
import java.nio.file.FileSystemNotFoundException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.attribute.DosFileAttributes;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipal;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FileSystemTest extends SdkTest {
    private static final int STEPS = Integer.getInteger("sdk.steps", 400);
    private static final List<String> NAMES = List.of("a", "b", "c");

    private interface Step {
        Object on(Path one, Path other) throws IOException;
    }

    @Test
    void actsAsTheLocalFileSystemDoes() throws IOException {
        Map<String, Step> steps = new TreeMap<>();
        steps.put("write", (one, other) -> Files.writeString(one, "" + other.getFileName()));
        steps.put("append", (one, _) -> Files.writeString(one, "+", APPEND));
        steps.put("create", (one, _) -> Files.createFile(one));
        steps.put("read", (one, _) -> Files.readString(one));
        steps.put("mkdir", (one, _) -> Files.createDirectory(one));
        steps.put("mkdirs", (one, _) -> Files.createDirectories(one));
        steps.put("delete", (one, _) -> Files.deleteIfExists(one));
        steps.put("symlink", (one, other) -> Files.createSymbolicLink(one, other.getFileName()));
        steps.put("readlink", (one, _) -> Files.readSymbolicLink(one).toString());
        steps.put("real", (one, _) -> one.toRealPath().getFileName().toString());
        steps.put("same", Files::isSameFile);
        steps.put("copy", (one, other) -> Files.copy(one, other));
        steps.put("copy link", (one, other) -> Files.copy(one, other, NOFOLLOW_LINKS, REPLACE_EXISTING));
        steps.put("move", (one, other) -> Files.move(one, other));
        steps.put("move atomically", (one, other) -> Files.move(one, other, ATOMIC_MOVE));
        steps.put("list", (one, _) -> names(one));
        List<String> kinds = List.copyOf(steps.keySet());
        Path root = bucket.path("");
        for (int count = 0; count < STEPS; count++) {
            String kind = kinds.get(random.nextInt(kinds.size()));
            String one = randomPath();
            String other = randomPath();
            String expected = outcome(steps.get(kind), local.resolve(one), local.resolve(other));
            String actual = outcome(steps.get(kind), root.resolve(one), root.resolve(other));
            // Where the JDK has no exception of its own, or two things are wrong at once, any failure will do.
            boolean isVague = expected.startsWith("!") && (kind.matches("copy.*|move.*|mkdirs")
                    || expected.matches("!(IO|FileSystem)Exception") || actual.equals("!FileSystemException"));
            assertThat(actual).as("step %d, %s %s %s", count, kind, one, other).startsWith(isVague ? "!" : expected);
        }
        assertThat(contents(root)).isEqualTo(contents(local));
    }

    @Test
    void refusesWithTheJdksOwnExceptions() throws IOException {
        put("dir/file", "other/file");
        Path file = bucket.path("dir/file");
        Path dir = bucket.path("dir");
        assertThatThrownBy(() -> Files.readString(bucket.path("absent"))).isInstanceOf(NoSuchFileException.class)
                .hasMessageStartingWith(bucket + "/absent");
        assertThatThrownBy(() -> Files.size(skerry.bucket("absent").path("a"))).isInstanceOf(NoSuchFileException.class);
        assertThatThrownBy(() -> Files.delete(dir)).isInstanceOf(DirectoryNotEmptyException.class);
        assertThatThrownBy(() -> names(file)).isInstanceOf(NotDirectoryException.class);
        assertThatThrownBy(() -> Files.createDirectory(bucket.path("/")))
                .isInstanceOf(FileAlreadyExistsException.class);
        assertThatThrownBy(() -> Files.copy(file, bucket.path("other/file")))
                .isInstanceOf(FileAlreadyExistsException.class).hasMessage(bucket + "/other/file");
        assertThatThrownBy(() -> Files.move(file, dir.resolveSibling("other"), REPLACE_EXISTING))
                .isInstanceOf(DirectoryNotEmptyException.class);
        assertThatThrownBy(() -> Files.move(file, newBucket().path("file"), ATOMIC_MOVE))
                .isInstanceOf(AtomicMoveNotSupportedException.class);
        assertThatThrownBy(() -> Files.newByteChannel(file, READ, APPEND).close())
                .isInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(() -> FileChannel.open(file).close()).isInstanceOf(UnsupportedOperationException.class);
        assertThatThrownBy(() -> file.getFileSystem().newWatchService())
                .isInstanceOf(UnsupportedOperationException.class);
        assertThatThrownBy(() -> Files.readAttributes(file, DosFileAttributes.class))
                .isInstanceOf(UnsupportedOperationException.class);
        assertThatThrownBy(() -> Files.getAttribute(file, "unix:uid"))
                .isInstanceOf(UnsupportedOperationException.class);
        assertThatThrownBy(() -> Files.getAttribute(file, "colour")).isInstanceOf(IllegalArgumentException.class);
        try (SeekableByteChannel channel = Files.newByteChannel(file)) {
            assertThatThrownBy(() -> channel.write(ByteBuffer.allocate(1)))
                    .isInstanceOf(NonWritableChannelException.class);
        }
    }

    @Test
    void aUriLeadsToItsBucketsFileSystemUntilThatIsClosed() throws IOException {
        URI uri = URI.create(bucket + "/a%20dir/%C3%A9");
        OutputStream unclosed;
        Path path;
        try (FileSystem fileSystem = FileSystems.newFileSystem(uri, Map.of("client", skerry))) {
            path = Path.of(uri);
            assertThat(path.toUri()).isEqualTo(uri);
            assertThat(FileSystems.getFileSystem(uri)).isSameAs(fileSystem);
            assertThatThrownBy(() -> FileSystems.newFileSystem(uri, Map.of("client", skerry)).close())
                    .isInstanceOf(FileSystemAlreadyExistsException.class);
            Files.createDirectories(path.getParent());
            unclosed = Files.newOutputStream(path);
            unclosed.write(bytes("hello"));
            assertThat(Files.isSameFile(path, bucket.path("a dir", "é"))).isTrue();
        }
        assertThat(text("a dir/é")).isEqualTo("hello");
        assertThatThrownBy(() -> unclosed.write(1)).isInstanceOf(ClosedChannelException.class);
        assertThatThrownBy(() -> Files.size(path)).isInstanceOf(ClosedFileSystemException.class);
        assertThatThrownBy(() -> FileSystems.getFileSystem(uri)).isInstanceOf(FileSystemNotFoundException.class);
    }

    @Test
    void movesCarryBytesAndTimesThroughTwoBucketsAndBack() throws IOException {
        byte[] body = noise(random, 5 * MIB);
        FileTime time = FileTime.from(Instant.parse("2001-02-03T04:05:06.007Z"));
        Path start = Files.setLastModifiedTime(Files.write(local.resolve("start"), body), time);
        Path first = Files.move(start, bucket.path("file"));
        Path copy = Files.copy(first, bucket.path("copy"), COPY_ATTRIBUTES);
        Path end = Files.move(Files.move(copy, newBucket().path("file")), local.resolve("end"));
        assertThat(Arrays.equals(Files.readAllBytes(end), body)).isTrue();
        assertThat(Files.getLastModifiedTime(end)).isEqualTo(time);
        assertThat(keys()).containsExactly("file");
    }

    @Test
    void aFileIsNotMovedOntoItselfThroughASecondClient() throws IOException {
        put("file");
        try (Skerry second = over(client)) {
            Files.move(bucket.path("file"), second.bucket(bucket.name()).path("file"), REPLACE_EXISTING);
        }
        assertThat(text("file")).isEqualTo("file");
    }

    @Test
    void readsAndSetsAttributes() throws IOException {
        Set<PosixFilePermission> given = PosixFilePermissions.fromString("rw-r-----");
        Path file = Files.createFile(bucket.path("file"), PosixFilePermissions.asFileAttribute(given));
        Path link = Files.createLink(bucket.path("link"), file);
        UserPrincipal owner = file.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("4000000000");
        Files.setOwner(file, owner);
        Files.setAttribute(file, "lastModifiedTime", FileTime.fromMillis(1234));
        assertThat(Files.readAttributes(link, "posix:owner,permissions,size,lastModifiedTime"))
                .isEqualTo(Map.of("owner",
                        owner, "permissions", given, "size", 0L, "lastModifiedTime", FileTime.fromMillis(1234)));
        assertThat(Files.isExecutable(file)).isFalse();
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
        assertThat(Files.isExecutable(file)).isTrue();
        assertThat(Files.getFileStore(file).getUsableSpace()).isPositive();
    }

    @Test
    void followsLinksFromTheTopOfTheBucketAndNeverOutOfIt() throws IOException {
        put("dir/sub/file");
        Files.createSymbolicLink(bucket.path("dir/up"), bucket.path("/../../dir/sub"));
        Files.createSymbolicLink(bucket.path("loop"), bucket.path("loop"));
        assertThat(bucket.path("dir/up/../sub/./file").toRealPath().toString()).isEqualTo("/dir/sub/file");
        assertThatThrownBy(() -> Files.size(bucket.path("loop"))).hasMessageContaining("Too many levels");
    }

    @Test
    void aWalkReachesEveryKeyUnderItsEscapedName() throws IOException {
        List<String> keys = List.of("/a", "a", "a/../b", "a\0b", "n".repeat(300));
        keys.forEach(this::put);
        assertThat(contents(bucket.path("")).values()).containsAll(keys);
    }

    @Test
    void aDirectoryStreamGoesOnWhileItsEntriesAreDeleted() throws IOException {
        IntStream.range(0, 1010).mapToObj(number -> bucket.async().put("dir/" + number, new byte[0])).toList()
                .forEach(CompletableFuture::join);
        int seen = 0;
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(bucket.path("dir"), "*0")) {
            for (Path entry : entries) {
                Files.delete(entry);
                seen++;
            }
        }
        assertThat(seen).isEqualTo(101);
    }

    @Test
    void aFileThatIsDeletedOnCloseHasNoNameButKeepsItsBytes() throws IOException {
        try (SeekableByteChannel channel = Files.newByteChannel(bucket.path("scratch"), CREATE_NEW, READ, WRITE,
                DELETE_ON_CLOSE)) {
            channel.write(ByteBuffer.wrap(bytes("kept")));
            assertThat(keys()).isEmpty();
            assertThat(Channels.newInputStream(channel.position(0)).readAllBytes()).isEqualTo(bytes("kept"));
        }
    }

    private String randomPath() {
        return Stream.generate(() -> NAMES.get(random.nextInt(NAMES.size()))).limit(1 + random.nextInt(5) / 2)
                .collect(Collectors.joining("/"));
    }

    private static String outcome(Step step, Path one, Path other) {
        try {
            Object result = step.on(one, other);
            return result instanceof Path ? "done" : "<" + result + ">";
        } catch (IOException e) {
            return "!" + e.getClass().getSimpleName();
        }
    }

    private static List<String> names(Path directory) throws IOException {
        try (Stream<Path> entries = Files.list(directory)) {
            return entries.map(entry -> entry.getFileName().toString()).sorted().toList();
        }
    }

    private static Map<String, String> contents(Path root) throws IOException {
        Map<String, String> found = new TreeMap<>();
        try (Stream<Path> paths = Files.walk(root)) {
            for (Path path : paths.toList()) {
                found.put(root.relativize(path).toString(), Files.isSymbolicLink(path)
                        ? "-> " + Files.readSymbolicLink(path)
                        : Files.isDirectory(path) ? "directory" : Files.readString(path));
            }
        }
        return found;
    }
}
