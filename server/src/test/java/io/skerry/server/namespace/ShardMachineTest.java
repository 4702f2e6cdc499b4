package io.skerry.server.namespace;

import static io.skerry.server.namespace.TestShard.put;
import static io.skerry.server.namespace.TestShard.single;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.skerry.api.Limits;
import io.skerry.api.ListQuery;
import io.skerry.api.ObjectInfo;
import io.skerry.api.ObjectMetadata;
import io.skerry.api.Page;
import io.skerry.api.Precondition;
import io.skerry.api.Refusal;
import io.skerry.server.codec.Encoder;
import io.skerry.server.codec.FormatException;
import io.skerry.server.codec.Id;
import java.util.List;
import org.junit.jupiter.api.Test;

class ShardMachineTest {
    private static final Id CHUNK = new Id(9, 9);
    private static final Id STREAM = new Id(8, 8);

    private final TestShard shard = new TestShard();

    @Test
    void aPieceMayBeOneEpochOldButNotTwo() {
        Reference first = shard.newChunk(CHUNK, 10);
        Reference second = shard.newChunk(new Id(9, 10), 10);

        shard.apply(new ShardCommand.EndEpoch(1));
        shard.apply(new ShardCommand.EndEpoch(1));
        assertThat(shard.refusalOf(put("a", "e", single(first), Precondition.NONE))).isNull();

        shard.apply(new ShardCommand.EndEpoch(2));
        assertThat(shard.refusalOf(put("b", "e", single(second), Precondition.NONE))).isEqualTo(Refusal.UNAVAILABLE);
    }

    @Test
    void aCopyOfAChunkThatHasGoneIsRefused() {
        Reference reference = shard.newChunk(CHUNK, 10);
        shard.apply(put("a", "e", single(reference), Precondition.NONE));
        shard.delete("a");
        shard.reapAll();

        assertThat(shard.refusalOf(put("b", "e", single(Reference.toStored(reference.slice())), Precondition.NONE)))
                .isEqualTo(Refusal.UNAVAILABLE);
    }

    @Test
    void aChunkThatIsReleasedAgainWaitsForItsNewPlaceInTheQueue() {
        for (int round = 0; round < 2; round++) {
            shard.apply(put("a", "e", single(shard.newChunk(CHUNK, 10)), Precondition.NONE));
            shard.delete("a");
        }

        shard.apply(new ShardCommand.Reap(shard.garbage(1)));

        assertThat(shard.view().chunk(CHUNK)).isNotNull();
    }

    @Test
    void anAbandonedStreamCannotBePublishedOrExtended() {
        shard.apply(new ShardCommand.StageExtents(STREAM, TestShard.NODE, 0, List.of(shard.newChunk(CHUNK, 10))));
        shard.apply(new ShardCommand.AbandonStream(STREAM));
        List<Reference> more = List.of(shard.newChunk(new Id(9, 10), 5));

        assertThat(shard.refusalOf(new ShardCommand.StageExtents(STREAM, TestShard.NODE, 10, more)))
                .isEqualTo(Refusal.UNAVAILABLE);
        assertThat(shard.refusalOf(put("a", "e", new Draft(15, new Content.Extents(STREAM), more), Precondition.NONE)))
                .isEqualTo(Refusal.UNAVAILABLE);
    }

    @Test
    void completingRefusesAPartThatWasReplacedMeanwhile() {
        Id upload = Id.of(shard.apply(new ShardCommand.CreateUpload("a", ObjectMetadata.EMPTY, null)));
        shard.apply(new ShardCommand.PutPart("a", upload, 1, "p", null, single(shard.newChunk(CHUNK, 10))));
        var seen = new ShardCommand.PartVersion(1, shard.view().part(upload, 1).serial());
        shard.apply(new ShardCommand.PutPart("a", upload, 1, "q", null, single(shard.newChunk(new Id(9, 10), 10))));

        assertThat(shard.refusalOf(
                new ShardCommand.CompleteUpload("a", upload, List.of(seen), "m", null, Precondition.NONE)))
                .isEqualTo(Refusal.INVALID_PART);
    }

    @Test
    void deletingAndReapingALargeObjectTakeBoundedCommands() {
        int chunks = 5000;
        for (int i = 0; i < chunks; i++) {
            shard.apply(new ShardCommand.StageExtents(STREAM, TestShard.NODE, i,
                    List.of(shard.newChunk(new Id(9, i), 1))));
        }
        shard.apply(put("a", "e", new Draft(chunks, new Content.Extents(STREAM), List.of()), Precondition.NONE));
        assertThat(shard.writes).isLessThanOrEqualTo(6);

        shard.delete("a");
        assertThat(shard.writes).isLessThanOrEqualTo(6);
        while (shard.view().bucket().hasGarbage()) {
            shard.apply(new ShardCommand.Reap(shard.garbage(chunks)));
            assertThat(shard.writes).isLessThanOrEqualTo(3 * Reaping.ROWS_PER_COMMAND + 2);
        }
        assertThat(shard.table('k')).isEmpty();
    }

    @Test
    void aListingCostsWhatItReturnsHoweverMuchIsStored() {
        int small = readsForAPageAmong(10);

        assertThat(readsForAPageAmong(3000)).isEqualTo(small).isLessThan(20);
    }

    @Test
    void aKeyOfNothingButSlashesIsListedAndLeavesNoDirectories() {
        String key = "/".repeat(Limits.KEY_BYTES);
        shard.putEmpty(key);

        assertThat(shard.view().listObjects(ListQuery.ALL).entries()).map(ObjectInfo::key).containsExactly(key);
        shard.delete(key);
        assertThat(shard.table('e')).isEmpty();
    }

    @Test
    void anOverwriteMakesANewInodeKeepsTheCookieAndChangesTheDirectory() {
        shard.putEmpty("a");
        Entry before = shard.view().entry(Inode.ROOT, "a".getBytes(UTF_8));
        long change = ((Inode.Directory) shard.view().inode(Inode.ROOT)).attributes().change();

        shard.putEmpty("a");

        Entry after = shard.view().entry(Inode.ROOT, "a".getBytes(UTF_8));
        assertThat(after.inode()).isGreaterThan(before.inode());
        assertThat(after.cookie()).isEqualTo(before.cookie());
        assertThat(((Inode.Directory) shard.view().inode(Inode.ROOT)).attributes().change()).isGreaterThan(change);
    }

    @Test
    void aDeletedBucketIsPurgedToATombstoneThatCannotBeOpenedAgain() {
        shard.apply(TestShard.BUCKET + 1, TestShard.OPEN);
        for (int i = 0; i < 2 * Reaping.ROWS_PER_COMMAND; i++) {
            shard.apply(new ShardCommand.CreateUpload("k" + i, ObjectMetadata.EMPTY, null));
        }
        int rows = shard.rows.size();
        shard.apply(new ShardCommand.Purge());
        assertThat(shard.rows.size()).as("a live bucket's rows").isEqualTo(rows);
        shard.apply(new ShardCommand.DeleteBucket());

        while (shard.view().bucket().state().needsPurge()) {
            shard.apply(new ShardCommand.Purge());
            assertThat(shard.writes).isLessThanOrEqualTo(Reaping.ROWS_PER_COMMAND + 1);
        }
        shard.apply(TestShard.OPEN);

        assertThat(shard.rows.size()).as("the tombstone, and the other bucket's row and root").isEqualTo(3);
        assertThat(shard.refusalOf(new ShardCommand.DeleteObjects(List.of("a"), Precondition.NONE)))
                .isEqualTo(Refusal.NO_SUCH_BUCKET);
    }

    @Test
    void aNewerCommandOrRowIsRefusedByName() {
        byte[] command = new Encoder().fixed(0).tag(200).toBytes();
        assertThatThrownBy(() -> new ShardMachine().apply(TestShard.BUCKET, command, shard.rows))
                .isInstanceOf(FormatException.class).hasMessageContaining("command 200");

        shard.rows.get(new Keys(TestShard.BUCKET).bucketRow())[0] = 2;
        assertThatThrownBy(() -> shard.view().bucket()).hasMessageContaining("bucket row has format version 2");
    }

    private int readsForAPageAmong(int perDirectory) {
        for (int i = 0; i < perDirectory; i++) {
            for (String directory : List.of("a/", "m/d1/", "m/d2/", "m/d3/", "m/z", "z/")) {
                shard.putEmpty(directory + i);
            }
        }
        shard.reads = 0;
        Page<ObjectInfo> page = shard.view().listObjects(new ListQuery("m/", "/", "m/d1/", 3));
        assertThat(page.commonPrefixes()).containsExactly("m/d2/", "m/d3/");
        return shard.reads;
    }
}
