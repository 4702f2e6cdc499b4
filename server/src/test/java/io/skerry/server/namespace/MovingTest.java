package io.skerry.server.namespace;

import static io.skerry.server.namespace.TestShard.put;
import static io.skerry.server.namespace.TestShard.single;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.skerry.api.ListQuery;
import io.skerry.api.ObjectInfo;
import io.skerry.api.ObjectMetadata;
import io.skerry.api.Precondition;
import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.api.file.FileLimits;
import io.skerry.api.file.Inodes.Presence;
import io.skerry.api.file.User;
import io.skerry.server.Seeds;
import io.skerry.server.codec.Id;
import io.skerry.server.namespace.BucketRow.State;
import io.skerry.server.raft.Group;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** A bucket's move between two state machines. */
class MovingTest {
    private static final Keys KEYS = new Keys(TestShard.BUCKET);
    /** Makes rows so large that a small bucket takes several pages. */
    private static final String PADDING = "x".repeat(4000);
    private static final int OBJECT_KEYS = 120;
    /** Writers may outrun a move that does not throttle them, so they stop in the end. */
    private static final int STEPS_WITH_WRITERS = 5000;

    private final Random random = new Random(Seeds.next("Moving"));
    private final Map<String, String> etags = new HashMap<>();
    /** Every command of every move so far, any of which may still arrive, or arrive again. */
    private final List<Sent> sent = new ArrayList<>();
    private TestShard from = new TestShard();
    private TestShard to = new TestShard(false);

    private record Sent(TestShard shard, ShardCommand command) {}

    @Test
    void aBucketInUseMovesToAndFroWithIdenticalRowsThoughCommandsAreLateOrRepeated() {
        for (int step = 0; step < 300; step++) {
            change(from);
        }
        for (long move = 1; move <= 6; move++) {
            from.apply(new ShardCommand.Leave(move));
            to.apply(new ShardCommand.Expect(move));
            sent.add(new Sent(from, new ShardCommand.Leave(move)));
            sent.add(new Sent(to, new ShardCommand.Expect(move)));
            for (int step = 0; state(to) == State.ARRIVING; step++) {
                assertThat(step).as("steps of one move").isLessThan(2 * STEPS_WITH_WRITERS);
                step(move, step < STEPS_WITH_WRITERS);
                assertThat(state(from).isLive() && state(to).isLive()).as("live in both").isFalse();
            }

            assertThat(state(from)).isEqualTo(State.FROZEN);
            assertThat(rowsOf(to)).isEqualTo(rowsOf(from));
            assertThat(to.view().bucket()).usingRecursiveComparison().ignoringFields("state")
                    .isEqualTo(from.view().bucket());
            assertThat(to.table('z')).as("the journal").isEmpty();
            assertThat(etagsIn(to)).isEqualTo(etags);
            Invariants.check(to);

            sent.add(new Sent(from, new ShardCommand.Depart(move)));
            vacate(move);
            assertThat(from.rows.size()).as("the marker").isEqualTo(1);
            TestShard vacated = from;
            from = to;
            to = vacated;
        }
    }

    @Test
    void aThrottledMoveCatchesUpWithWritersWhoWouldOutrunIt() {
        from.apply(new ShardCommand.Leave(1));
        to.apply(new ShardCommand.Expect(1));
        takePage(1);
        int written = 0;
        for (int pages = 0;; pages++) {
            assertThat(pages).isLessThan(50);
            int before = written;
            while (written - before < 200 && from.refusalOf(put("k" + written, PADDING,
                    single(from.newChunk(new Id(3, written), 10)), Precondition.NONE)) == null) {
                written++;
            }
            assertThat(written).as("writers go on").isGreaterThan(before);
            RowPage page = nextPage(1);
            to.apply(new ShardCommand.TakeRows(1, page));
            if (page.caughtUp()) {
                break;
            }
            from.apply(new ShardCommand.Throttle(1, page.rows().size() / 2));
        }
        from.apply(new ShardCommand.Freeze(1));
        takePage(1);

        assertThat(to.view().bucket().objects()).isEqualTo(written);
        assertThat(to.view().bucket().throttledFrom).isZero();
    }

    @Test
    void everyPageFitsACommandThoughFilesHaveAllTheLocksThatTheyMay() {
        for (String key : List.of("a", "b", "c")) {
            from.putEmpty(key);
            long file = new FileLookup.Name(User.ROOT, Inode.ROOT, key).run(from.view()).inode();
            for (long at = 0; from.refusalOf(new FileCommand.SetClaim(file,
                    new Claim(1, new byte[FileLimits.OWNER_BYTES], at, at, Claim.Kind.SHARED), false, List.of(),
                    List.of())) == null;) {
                at += 2;
            }
        }
        from.apply(new FileCommand.SetXattr(User.ROOT, Inode.ROOT, "name", new byte[20_000], Presence.EITHER));
        from.apply(new ShardCommand.Leave(1));
        to.apply(new ShardCommand.Expect(1));
        from.apply(new ShardCommand.Freeze(1));

        while (state(to) == State.ARRIVING) {
            ShardCommand take = new ShardCommand.TakeRows(1, nextPage(1));
            assertThat(take.encode(0).length).isLessThanOrEqualTo(Group.MAX_COMMAND_BYTES);
            to.apply(take);
        }

        assertThat(rowsOf(to)).isEqualTo(rowsOf(from));
    }

    @Test
    void aShardAnswersMovingWhereTheBucketIsNotLive() {
        from.apply(new ShardCommand.Leave(1));
        to.apply(new ShardCommand.Expect(1));
        from.putEmpty("a");
        takePage(1);
        assertMoving(to);

        from.apply(new ShardCommand.Freeze(1));
        assertMoving(from);

        takePage(1);
        assertThat(to.view().object("a")).isNotNull();
        from.apply(new ShardCommand.Depart(1));
        assertMoving(from);

        vacate(1);
        from.apply(TestShard.OPEN);
        assertMoving(from);
    }

    @Test
    void aBucketCannotReturnUntilItsOldRowsAreGone() {
        from.putEmpty("a");
        from.apply(new ShardCommand.Leave(1));
        from.apply(new ShardCommand.Freeze(1));
        from.apply(new ShardCommand.Depart(1));
        assertThat(from.refusalOf(new ShardCommand.Expect(2))).isEqualTo(Refusal.BUSY);

        vacate(1);
        assertThat(from.refusalOf(new ShardCommand.Expect(2))).isNull();
        assertThat(state(from)).isEqualTo(State.ARRIVING);
    }

    @Test
    void aLeavingBucketIsNeitherDeletedNorPurgedNorGivenUpBeforeItIsFrozen() {
        from.apply(new ShardCommand.Leave(1));
        Map<String, String> rows = rowsOf(from);

        assertThat(from.refusalOf(new ShardCommand.DeleteBucket())).isEqualTo(Refusal.MOVING);
        vacate(1);

        assertThat(state(from)).isEqualTo(State.LEAVING);
        assertThat(rowsOf(from)).isEqualTo(rows);
    }

    private void step(long move, boolean hasWriters) {
        switch (random.nextInt(5)) {
            case 0 -> {
                RowPage page = nextPage(move);
                sent.add(new Sent(to, new ShardCommand.TakeRows(move, page)));
                if (page.caughtUp()) {
                    sent.add(new Sent(from, new ShardCommand.Freeze(move)));
                }
            }
            case 1 -> deliver(sent.size() - 1 - random.nextInt(2));
            case 2 -> deliver(random.nextInt(sent.size()));
            default -> {
                for (int left = random.nextInt(12); left > 0 && hasWriters && state(from).isLive(); left--) {
                    change(from);
                }
            }
        }
    }

    private void deliver(int index) {
        sent.get(index).shard().apply(sent.get(index).command());
    }

    /** Objects, chunks, streams, uploads, garbage and repairs, in a bucket without versions. */
    private void change(TestShard shard) {
        int number = random.nextInt(OBJECT_KEYS);
        String key = "d" + number % 17 + "/" + number;
        String etag = random.nextInt() + PADDING;
        Reference reference = shard.newChunk(new Id(3, random.nextInt(80)), 10);
        switch (random.nextInt(12)) {
            case 0, 1 -> {
                shard.delete(key);
                etags.remove(key);
            }
            case 2 -> shard.apply(new ShardCommand.Reap(shard.garbage(10)));
            case 3 -> shard.apply(new ShardCommand.EndEpoch(shard.view().bucket().epoch()));
            case 4 -> {
                Id stream = new Id(4, random.nextLong());
                shard.apply(new ShardCommand.StageExtents(stream, TestShard.NODE, 0, List.of(reference)));
                if (random.nextBoolean()) {
                    shard.apply(new ShardCommand.AbandonStream(stream));
                }
            }
            case 5 -> {
                Id upload = Id.of(shard.apply(new ShardCommand.CreateUpload(key, ObjectMetadata.EMPTY, null)));
                shard.apply(new ShardCommand.PutPart(key, upload, 1, "part", null, single(reference)));
                if (random.nextBoolean()) {
                    ShardCommand.PartVersion part = new ShardCommand.PartVersion(1,
                            shard.view().part(upload, 1).serial());
                    shard.apply(
                            new ShardCommand.CompleteUpload(key, upload, List.of(part), etag, null, Precondition.NONE));
                    etags.put(key, etag);
                }
            }
            default -> {
                long settledIn = random.nextBoolean() ? reference.settledIn() : Reference.UNSETTLED;
                shard.apply(put(key, etag, single(new Reference(reference.slice(), reference.blob(), settledIn)),
                        Precondition.NONE));
                etags.put(key, etag);
            }
        }
    }

    private RowPage nextPage(long move) {
        return RowPage.after(to.view().bucket().transfer(), move, from.view());
    }

    private void takePage(long move) {
        to.apply(new ShardCommand.TakeRows(move, nextPage(move)));
    }

    private void vacate(long move) {
        from.apply(new ShardCommand.Depart(move));
        do {
            from.apply(new ShardCommand.Purge());
        } while (state(from).needsPurge());
    }

    private static void assertMoving(TestShard shard) {
        assertThat(shard.refusalOf(new ShardCommand.DeleteObjects(List.of("a"), Precondition.NONE)))
                .isEqualTo(Refusal.MOVING);
        assertThatExceptionOfType(StoreException.class).isThrownBy(() -> shard.view().object("a"))
                .extracting(StoreException::refusal).isEqualTo(Refusal.MOVING);
    }

    private static State state(TestShard shard) {
        return shard.view().bucket().state();
    }

    private static Map<String, String> etagsIn(TestShard shard) {
        return shard.view().listObjects(new ListQuery("", "", "", OBJECT_KEYS)).entries().stream()
                .collect(Collectors.toMap(ObjectInfo::key, ObjectInfo::etag));
    }

    /** All but the bucket's own row and its journal. */
    private static Map<String, String> rowsOf(TestShard shard) {
        HexFormat hex = HexFormat.of();
        return shard.rows.asMap().subMap(KEYS.rowsFrom(Bytes.EMPTY), KEYS.journal(0)).entrySet().stream()
                .collect(Collectors.toMap(row -> hex.formatHex(row.getKey()), row -> hex.formatHex(row.getValue())));
    }
}
