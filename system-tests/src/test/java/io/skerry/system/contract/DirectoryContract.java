package io.skerry.system.contract;

import static io.skerry.system.Randoms.noise;
import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.BucketSettings;
import io.skerry.api.Refusal;
import io.skerry.api.file.Directories.Removal;
import io.skerry.api.file.DirectoryEntry;
import io.skerry.api.file.DirectoryPage;
import io.skerry.api.file.FileInfo;
import io.skerry.api.file.FileLimits;
import io.skerry.api.file.FileType;
import io.skerry.api.file.Inodes.Presence;
import io.skerry.api.file.NewAttributes;
import io.skerry.api.file.NewFile;
import io.skerry.api.file.User;
import io.skerry.api.file.Volume;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

interface DirectoryContract extends VolumeContract {
    @Test
    default void filesAreObjectsAndObjectsAreFiles() throws IOException {
        put("from/s3", text("an object"));
        long directory = find(ROOT, "from");
        write(file(directory, "file"), 0, text("a file"));
        directories().create(ALICE, directory, "link", NewFile.symlink(NewAttributes.NONE, text("../there")));
        directory(directory, "empty");

        assertThat(textOf(find(directory, "s3"))).isEqualTo("an object");
        assertThat(keys()).containsExactly("from/empty/", "from/file", "from/link", "from/s3");
        assertThat(get("from/file")).isEqualTo(text("a file"));
        assertThat(get("from/link")).isEqualTo(inodes().readLink(find(directory, "link"))).isEqualTo(text("../there"));
        assertThat(objects().head(bucket(), "from/file").etag()).contains("-");
    }

    @Test
    default void aRenamedDirectoryIsRenamedInListings() {
        put("old/a", text("a"));
        put("old/deep/b", text("b"));
        long moved = find(ROOT, "old");
        long target = directory(ROOT, "target");

        directories().rename(User.ROOT, ROOT, "old", target, "new", true);

        assertThat(keys()).containsExactly("target/", "target/new/a", "target/new/deep/b");
        assertThat(find(moved, "..")).isEqualTo(target);
        assertThat(inodes().get(target).links()).isEqualTo(3);
        assertRefused(Refusal.INVALID_ARGUMENT,
                () -> directories().rename(User.ROOT, ROOT, "target", find(moved, "deep"), "loop", true));
    }

    @Test
    default void aRenameReplacesOnlyItsOwnKind() {
        long kept = file(ROOT, "a");
        long replaced = file(ROOT, "b");
        file(directory(ROOT, "full"), "inside");
        directory(ROOT, "empty");

        assertRefused(Refusal.FILE_EXISTS, () -> directories().rename(ALICE, ROOT, "a", ROOT, "b", false));
        assertRefused(Refusal.IS_DIRECTORY, () -> directories().rename(ALICE, ROOT, "a", ROOT, "empty", true));
        assertRefused(Refusal.NOT_DIRECTORY, () -> directories().rename(ALICE, ROOT, "empty", ROOT, "a", true));
        assertRefused(Refusal.DIRECTORY_NOT_EMPTY,
                () -> directories().rename(ALICE, ROOT, "empty", ROOT, "full", true));
        directories().rename(ALICE, ROOT, "a", ROOT, "b", true);
        assertThat(inodes().get(replaced).links()).isZero();
        directories().rename(ALICE, ROOT, "full", ROOT, "empty", true);

        assertThat(find(ROOT, "b")).isEqualTo(kept);
        assertThat(keys()).containsExactly("b", "empty/", "empty/inside");
    }

    @Test
    default void hardLinksShareBytesUntilAPutReplacesOne() throws IOException {
        long file = file(ROOT, "one");
        assertThat(directories().link(ALICE, file, ROOT, "two").file().links()).isEqualTo(2);
        write(file, 0, text("both"));
        assertThat(get("two")).isEqualTo(text("both"));

        put("one", text("apart"));

        assertThat(textOf(file)).isEqualTo("both");
        assertThat(inodes().get(file).links()).isOne();
        assertThat(volume().space().files()).isEqualTo(2);
    }

    @Test
    default void aListingGoesOnWhileItsEntriesAreRemoved() {
        List<String> names = IntStream.range(0, 25).mapToObj(i -> "n" + i).toList();
        names.forEach(name -> file(ROOT, name));

        List<String> seen = new ArrayList<>();
        long cookie = 0;
        for (boolean more = true; more;) {
            DirectoryPage page = directories().list(ALICE, ROOT, cookie, 4);
            for (DirectoryEntry entry : page.entries()) {
                seen.add(entry.name());
                cookie = entry.cookie();
                directories().remove(ALICE, ROOT, entry.name(), Removal.NOT_DIRECTORY);
            }
            more = !page.isLast();
        }

        assertThat(seen).isEqualTo(names);
        assertThat(keys()).isEmpty();
    }

    @Test
    default void aDirectoryThatAFileCallEmptiesStays() {
        put("implied/key", text("x"));
        directories().remove(User.ROOT, find(ROOT, "implied"), "key", Removal.ANY);
        assertThat(keys()).containsExactly("implied/");
    }

    @Test
    default void everyKeyHasANameThatLeadsToIt() {
        List<String> awkward = List.of("both", "both/in", "/in", "./in", "../in", "..", "x".repeat(300), "nul\0",
                "~skerry~1~x");
        awkward.forEach(key -> put(key, text(key)));

        List<String> found = new ArrayList<>();
        for (String name : namesIn(ROOT)) {
            assertThat(text(name)).hasSizeBetween(1, FileLimits.NAME_BYTES).doesNotContain(0, '/');
            FileInfo file = directories().lookup(ALICE, ROOT, name);
            found.add(textOf(file.isDirectory() ? find(file.inode(), "in") : file.inode()));
        }

        assertThat(found).isEqualTo(awkward);
        assertThat(directories().lookup(ALICE, ROOT, "both").isDirectory()).isTrue();
    }

    @Test
    default void aPathLongerThanAnyKeyIsStillAnObject() throws IOException {
        String name = "d".repeat(255);
        long directory = ROOT;
        for (int depth = 0; depth < 32; depth++) {
            directory = directory(directory, name);
        }
        long deepest = directory;
        write(file(deepest, "f"), 0, text("deep"));
        String key = (name + "/").repeat(32) + "f";

        assertRefused(Refusal.KEY_TOO_LONG, () -> directory(deepest, "d"));
        assertThat(keys()).contains(key);
        assertThat(get(key)).isEqualTo(text("deep"));
        objects().deleteAll(bucket(), keys());
        assertThat(keys()).isEmpty();
    }

    @Test
    default void badNamesAreRefused() {
        for (String name : List.of("", ".", "..", "a/b", "a\0", "~skerry~plain")) {
            assertRefused(Refusal.INVALID_NAME, () -> file(ROOT, name));
        }
        assertRefused(Refusal.KEY_TOO_LONG, () -> file(ROOT, "é".repeat(128)));
        assertRefused(Refusal.NO_SUCH_FILE, () -> find(ROOT, "missing"));
        assertRefused(Refusal.STALE_FILE, () -> inodes().get(1 << 30));
        assertRefused(Refusal.NOT_DIRECTORY, () -> find(file(ROOT, "file"), "below"));
    }

    @Test
    default void oneOfRacingExclusiveCreationsWinsAndMayRepeatItself() throws Exception {
        IntFunction<Object> create = token -> directories()
                .create(ALICE, ROOT, "lock", NewFile.exclusive(NewAttributes.NONE, token)).file().inode();

        List<Object> outcomes = race(8, create);

        assertThat(outcomes).filteredOn(Refusal.FILE_EXISTS::equals).hasSize(7);
        int winner = outcomes.indexOf(find(ROOT, "lock"));
        assertThat(create.apply(winner)).isEqualTo(outcomes.get(winner));
    }

    @Test
    default void modesAndOwnersDecideWhoMay() {
        long closed = make(ALICE, ROOT, "closed", FileType.DIRECTORY, 0700);
        long sticky = make(User.ROOT, ROOT, "tmp", FileType.DIRECTORY, 01777);
        long file = make(ALICE, sticky, "hers", FileType.REGULAR, 04400);

        assertRefused(Refusal.DENIED, () -> directories().lookup(BOB, closed, "any"));
        assertRefused(Refusal.DENIED, () -> directories().list(BOB, closed, 0, 10));
        assertRefused(Refusal.NOT_PERMITTED, () -> directories().remove(BOB, sticky, "hers", Removal.ANY));
        assertRefused(Refusal.NOT_PERMITTED, () -> set(BOB, file, NewAttributes.NONE.withMode(0777)));
        assertRefused(Refusal.NOT_PERMITTED, () -> set(ALICE, file, NewAttributes.NONE.withOwner(BOB.uid(), null)));
        assertRefused(Refusal.DENIED, () -> volume().contents().read(BOB, file, 0, ByteBuffer.allocate(1)));
        write(file, 0, text("an owner may always write"));
        assertThat(inodes().get(file).mode()).isEqualTo(0400);
    }

    @Test
    default void extendedAttributesAreKeptByName() {
        long file = file(ROOT, "file");
        byte[] largest = noise(1, FileLimits.XATTR_VALUE_BYTES);
        inodes().setXattr(ALICE, file, "b", largest, Presence.ABSENT);
        inodes().setXattr(ALICE, file, "a", new byte[0], Presence.EITHER);

        assertThat(inodes().listXattrs(BOB, file)).containsExactly("a", "b");
        assertThat(inodes().getXattr(BOB, file, "b")).isEqualTo(largest);
        assertRefused(Refusal.FILE_EXISTS, () -> inodes().setXattr(ALICE, file, "a", largest, Presence.ABSENT));
        assertRefused(Refusal.DENIED, () -> inodes().removeXattr(BOB, file, "a"));
        assertRefused(Refusal.METADATA_TOO_LARGE,
                () -> inodes().setXattr(ALICE, file, "c", new byte[largest.length + 1], Presence.EITHER));
        inodes().removeXattr(ALICE, file, "a");
        assertRefused(Refusal.NO_SUCH_ATTRIBUTE, () -> inodes().getXattr(ALICE, file, "a"));
    }

    @Test
    default void aVolumeDoesNotPassToANewBucketOfItsName() {
        Volume old = volume();
        store().buckets().delete(bucket());
        store().buckets().create(bucket(), BucketSettings.DEFAULT);

        assertRefused(Refusal.NO_SUCH_BUCKET, () -> old.inodes().get(ROOT));
        assertThat(volume().id()).isNotEqualTo(old.id());
    }
}
