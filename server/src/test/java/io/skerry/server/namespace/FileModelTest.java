package io.skerry.server.namespace;

import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.ListQuery;
import io.skerry.api.ObjectInfo;
import io.skerry.api.Refusal;
import io.skerry.api.file.Directories.Removal;
import io.skerry.api.file.FileLimits;
import io.skerry.api.file.FileType;
import io.skerry.api.file.Inodes.Presence;
import io.skerry.api.file.NewAttributes;
import io.skerry.api.file.User;
import io.skerry.server.Seeds;
import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Id;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.StringTokenizer;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Random file and object commands on one tree, against a map from each path to its inode. */
class FileModelTest {
    private static final List<String> NAMES = List.of("a", "b", "c", "a.b");
    private static final long DIRECTORY = -1;

    private Random random;
    private TestShard shard;
    /** Directories end with a slash. A file's value names its bytes in {@link #bodies}. */
    private final NavigableMap<String, Long> paths = new TreeMap<>();
    /** Each byte is modelled by where it lies: its chunk times 100 plus its offset, or 0 in a hole. */
    private final Map<Long, long[]> bodies = new HashMap<>();
    private final Map<Long, long[]> gatheredChunks = new HashMap<>();
    private long chunks;

    @Test
    void agreesWithAMapAndLeavesNoGarbage() {
        random = new Random(Seeds.next("File model"));
        for (int run = 0; run < 25; run++) {
            shard = new TestShard();
            paths.put("", DIRECTORY);
            for (int step = 0; step < 1500; step++) {
                step();
                if (step % 100 == 0) {
                    Invariants.check(shard);
                    checkListing();
                }
            }
            paths.descendingKeySet().stream().filter(path -> !path.isEmpty()).forEach(shard::delete);
            paths.clear();
            shard.reapAll();
            assertThat(shard.view().bucket().bytes()).isZero();
            assertThat(shard.rows.size()).as("the bucket's row and its root").isEqualTo(2);
        }
    }

    @Test
    void extentsOfTwoWritersThatWereJoinedRefuseOnlyBytesThatAnotherHasOvertaken() {
        shard = new TestShard();
        long file = call(creation(Inode.ROOT, "file", FileType.REGULAR)).file().inode();
        long beforeBoth = versionSeenBy(2, file);
        call(tenBytes(file, 0, 1, Patch.NOW));
        call(tenBytes(file, 10, 2, Patch.NOW));
        call(new FileCommand.Relocate(file, Fragments.find(shard.view(), file, 0).fragments(),
                shard.newChunk(new Id(3, ++chunks), 20)));
        assertThat(shard.table('x')).hasSize(1);

        assertThat(shard.refusalOf(tenBytes(file, 5, 2, beforeBoth))).isEqualTo(Refusal.FENCED);
        assertThat(shard.refusalOf(tenBytes(file, 5, 2, versionSeenBy(2, file)))).isNull();
    }

    @Test
    void aLongNameCannotTakeTheRoomThatAShortOneLeavesInAFullRowOfLocks() {
        shard = new TestShard();
        long file = call(creation(Inode.ROOT, "file", FileType.REGULAR)).file().inode();
        call(lock(file, 1, 1, 0, List.of()));
        long at = 0;
        while (shard.refusalOf(lock(file, 2, FileLimits.OWNER_BYTES, at, List.of())) == null) {
            at += 2;
        }

        assertThat(shard.refusalOf(lock(file, 2, FileLimits.OWNER_BYTES, at, List.of(1L))))
                .isEqualTo(Refusal.TOO_MANY_LOCKS);
    }

    private static FileCommand.SetClaim lock(long file, long lease, int ownerBytes, long at, List<Long> dead) {
        return new FileCommand.SetClaim(file, new Claim(lease, new byte[ownerBytes], at, at, Claim.Kind.SHARED), false,
                List.of(), dead);
    }

    private FileCommand.Write tenBytes(long file, long offset, long writer, long since) {
        return new FileCommand.Write(file, new Stamp(writer, 1, 1, since), false,
                List.of(new Patch(offset, 10, since, shard.newChunk(new Id(3, ++chunks), 10))));
    }

    private long versionSeenBy(long writer, long file) {
        return FileLookup.Read.attributesOf(file).run(shard.view()).revision().seenBy(writer);
    }

    @Test
    void aFileAtItsLimitOfLocksCanBeReclaimed() {
        shard = new TestShard();
        long file = call(creation(Inode.ROOT, "file", FileType.REGULAR)).file().inode();
        for (int lock = 0; lock < FileLimits.LOCKS; lock++) {
            call(locking(file, 1, 2L * lock, List.of()));
        }

        assertThat(shard.refusalOf(locking(file, 1, -1, List.of()))).isEqualTo(Refusal.TOO_MANY_LOCKS);
        assertThat(call(locking(file, 2, 0, List.of(1L))).ownerHoldsAny()).isTrue();
    }

    private static FileCommand.SetClaim locking(long file, long lease, long at, List<Long> inherited) {
        return new FileCommand.SetClaim(file, new Claim(lease, new byte[1], at, at, Claim.Kind.EXCLUSIVE), false,
                inherited, List.of());
    }

    private void step() {
        String directory = anyPath(true);
        String name = NAMES.get(random.nextInt(NAMES.size()));
        String file = anyPath(false);
        switch (file == null ? random.nextInt(2) : random.nextInt(14)) {
            case 0 -> create(directory, name, FileType.DIRECTORY);
            case 1 -> create(directory, name, FileType.REGULAR);
            case 2 -> {
                if (attempt(new FileCommand.Link(User.ROOT, paths.get(file), inodeOf(directory), name),
                        existing(directory + name) == null)) {
                    paths.put(directory + name, paths.get(file));
                }
            }
            case 3, 4 -> remove(directory, name);
            case 5 -> rename(random.nextBoolean() ? file : anyPath(true), directory, name);
            case 6 -> resize(paths.get(file), random.nextInt(400));
            case 7 -> shard.apply(new ShardCommand.Reap(shard.garbage(random.nextInt(12))));
            case 8 -> call(new FileCommand.SetXattr(User.ROOT, paths.get(file), name, new byte[1], Presence.EITHER));
            case 9 -> checkBytes(paths.get(file));
            case 10 -> defragmentAroundAWrite(paths.get(file));
            default -> write(paths.get(file));
        }
    }

    private void create(String directory, String name, FileType type) {
        if (attempt(creation(inodeOf(directory), name, type), existing(directory + name) == null)) {
            long inode = type == FileType.DIRECTORY ? DIRECTORY : inodeOf(directory + name);
            paths.put(directory + name + (inode == DIRECTORY ? "/" : ""), inode);
            bodies.put(inode, new long[0]);
        }
    }

    private void remove(String directory, String name) {
        String path = existing(directory + name);
        if (attempt(new FileCommand.Remove(User.ROOT, inodeOf(directory), name, Removal.ANY),
                path != null && below(path).size() == 1)) {
            paths.remove(path);
        }
    }

    private void rename(String from, String directory, String name) {
        if (from.isEmpty()) {
            return;
        }
        boolean isDirectory = from.endsWith("/");
        String bare = isDirectory ? from.substring(0, from.length() - 1) : from;
        int slash = bare.lastIndexOf('/') + 1;
        String to = directory + name + (isDirectory ? "/" : "");
        String target = existing(directory + name);
        boolean isSame = from.equals(target)
                || (!isDirectory && target != null && paths.get(from).equals(paths.get(target)));
        boolean isLegal = isSame || (!(isDirectory && directory.startsWith(from))
                && (target == null || (target.equals(to) && below(to).size() == 1)));
        if (attempt(new FileCommand.Rename(User.ROOT, inodeOf(bare.substring(0, slash)), bare.substring(slash),
                inodeOf(directory), name, true), isLegal) && !isSame) {
            Map<String, Long> moved = below(from);
            moved.keySet().forEach(paths::remove);
            moved.forEach((path, inode) -> paths.put(to + path.substring(from.length()), inode));
        }
    }

    /** Many tiny patches or one wide one, so that commands run out of their budgets. */
    private void write(long inode) {
        List<Patch> patches = new ArrayList<>();
        long[] body = bodies.get(inode);
        boolean isFine = random.nextBoolean();
        for (int at = random.nextInt(300), left = isFine ? 60 : 1; left > 0; left--) {
            int length = isFine ? 1 : 1 + random.nextInt(99);
            Reference chunk = random.nextInt(5) == 0 ? null : shard.newChunk(new Id(3, ++chunks), length);
            patches.add(new Patch(at, length, Patch.NOW, chunk));
            body = Arrays.copyOf(body, Math.max(body.length, at + length));
            for (int i = 0; i < length; i++) {
                body[at++] = chunk == null ? 0 : chunks * 100 + i;
            }
        }
        bodies.put(inode, body);
        while (!patches.isEmpty()) {
            long doneTo = call(new FileCommand.Write(inode, new Stamp(1, 1, 1, Patch.NOW), false, patches)).doneTo();
            patches = patches.stream().filter(patch -> patch.end() > doneTo).map(patch -> patch.from(doneTo)).toList();
        }
    }

    private void defragmentAroundAWrite(long inode) {
        List<Fragments.Fragment> fragments = Fragments.find(shard.view(), inode, random.nextInt(300)).fragments();
        long[] gathered = fragments.stream().flatMapToLong(fragment -> bytesOf(fragment.slice())).toArray();
        if (random.nextBoolean()) {
            write(inode);
        }
        if (gathered.length > 0) {
            gatheredChunks.put(++chunks, gathered);
            call(new FileCommand.Relocate(inode, fragments, shard.newChunk(new Id(3, chunks), gathered.length)));
        }
    }

    private LongStream bytesOf(Slice slice) {
        long[] gathered = gatheredChunks.get(slice.chunk().low());
        return LongStream.range(slice.offset(), slice.offset() + slice.length())
                .map(at -> gathered == null ? slice.chunk().low() * 100 + at : gathered[(int) at]);
    }

    private void resize(long inode, int size) {
        FileCommand.SetAttributes command = new FileCommand.SetAttributes(User.ROOT, inode,
                NewAttributes.NONE.withSize((long) size), null, 1);
        Progress progress;
        do {
            progress = call(command);
        } while (progress.next() != null);
        bodies.put(inode, Arrays.copyOf(bodies.get(inode), size));
    }

    private void checkBytes(long inode) {
        LongStream found = new FileLookup.Read(inode, 0, 1000, 1000).run(shard.view()).runs().stream()
                .flatMapToLong(run -> run instanceof Located.Stored(Slice slice, _)
                        ? bytesOf(slice)
                        : Arrays.stream(new long[(int) run.length()]));
        assertThat(found.toArray()).isEqualTo(bodies.get(inode));
    }

    private void checkListing() {
        List<ObjectInfo> listed = shard.view().listObjects(ListQuery.ALL).entries();
        assertThat(listed).map(ObjectInfo::key).isEqualTo(List.copyOf(paths.tailMap("", false).keySet()));
        assertThat(shard.view().bucket().bytes()).isEqualTo(listed.stream().mapToLong(ObjectInfo::size).sum());
    }

    private static FileCommand.Create creation(long directory, String name, FileType type) {
        return new FileCommand.Create(User.ROOT, directory, name, type, NewAttributes.NONE, 0, null,
                new Draft(0, new Content.Empty(), List.of()));
    }

    private boolean attempt(FileCommand<?> command, boolean isLegal) {
        Refusal refusal = shard.refusalOf(command);
        assertThat(refusal == null).as("%s: %s", command, refusal).isEqualTo(isLegal);
        return isLegal;
    }

    private <T> T call(FileCommand<T> command) {
        return command.readResult(new Decoder(shard.apply(command)));
    }

    private long inodeOf(String path) {
        long inode = Inode.ROOT;
        for (StringTokenizer names = new StringTokenizer(path, "/"); names.hasMoreTokens();) {
            inode = new FileLookup.Name(User.ROOT, inode, names.nextToken()).run(shard.view()).inode();
        }
        return inode;
    }

    private String existing(String bare) {
        return paths.containsKey(bare) ? bare : paths.containsKey(bare + "/") ? bare + "/" : null;
    }

    private Map<String, Long> below(String path) {
        return new HashMap<>(paths.subMap(path, path + (path.endsWith("/") ? "~" : "\0")));
    }

    private String anyPath(boolean directory) {
        List<String> fitting = paths.keySet().stream().filter(path -> (paths.get(path) == DIRECTORY) == directory)
                .toList();
        return fitting.isEmpty() ? null : fitting.get(random.nextInt(fitting.size()));
    }
}
