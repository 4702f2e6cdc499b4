package io.skerry.server.namespace;

import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import io.skerry.server.codec.Id;
import io.skerry.server.kv.Cursor;
import io.skerry.server.kv.MemoryRows;
import io.skerry.server.kv.Rows;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Checks the promises in the package's documentation against the raw rows. */
public final class Invariants {
    private final MemoryRows rows;
    private final BucketView view;
    private final Map<Id, Long> uses = new HashMap<>();
    private final Map<Id, Long> usedBytes = new HashMap<>();
    private final Set<Id> ownedStreams = new HashSet<>();

    private Invariants(MemoryRows rows, long bucket) {
        this.rows = rows;
        this.view = new BucketView(rows, bucket);
    }

    static void check(TestShard shard) {
        check(shard.rows, TestShard.BUCKET);
    }

    public static void check(MemoryRows rows, long bucket) {
        Invariants invariants = new Invariants(rows, bucket);
        invariants.checkTree();
        invariants.checkReferences();
        invariants.checkQueues();
    }

    private void checkTree() {
        Map<Long, Long> entries = new HashMap<>();
        Map<Long, Integer> names = new HashMap<>();
        table('e').forEach((key, value) -> {
            Decoder in = new Decoder(key, Long.BYTES + 1);
            long directory = in.fixed();
            byte[] name = in.rest();
            Entry entry = Entry.read(new Decoder(value));
            entries.merge(directory, 1L, Long::sum);
            names.merge(entry.inode(), 1, Integer::sum);
            assertThat(rows.get(view.keys.cookie(directory, entry.cookie()))).isEqualTo(name);
            if (view.inode(entry.inode()) instanceof Inode.Directory child) {
                assertThat(name).endsWith((byte) '/');
                assertThat(child.parent()).isEqualTo(directory);
                assertThat(child.entries() > 0 || child.object() != null).as("marked or not empty").isTrue();
            }
        });
        assertThat(table('c')).hasSameSizeAs(table('e'));
        each('h', HistoryRow::read).forEach(row -> names.merge(row.inode(), 1, Integer::sum));
        assertThat(table('h')).hasSize((int) view.bucket().historyRows);
        assertThat(each('h', HistoryRow::read)).filteredOn(row -> row.version().isNull())
                .hasSize(table('n').size());
        assertThat(view.bucket().partBytes)
                .isEqualTo(each('u', UploadRow::read).stream().mapToLong(UploadRow::bytes).sum());
        Set<Long> unlinked = new HashSet<>();
        table('i').forEach((key, value) -> {
            long number = Keys.lastNumber(key);
            Inode inode = Inode.read(new Decoder(value));
            int links = names.getOrDefault(number, 0);
            if (inode instanceof Inode.Directory directory) {
                assertThat(directory.entries()).isEqualTo(entries.getOrDefault(number, 0L));
                assertThat(links).isEqualTo(number == Inode.ROOT ? 0 : 1);
            } else {
                assertThat(inode.attributes().links()).isEqualTo(links);
                if (links == 0) {
                    unlinked.add(number);
                }
            }
        });
        assertThat(each('g', Garbage::read)).filteredOn(item -> item.kind() == Garbage.Kind.FILE)
                .map(item -> item.id().low()).containsExactlyInAnyOrderElementsOf(unlinked);
    }

    private void checkExtents(Content.Ranges ranges, long size) {
        long end = 0;
        long stored = 0;
        try (Cursor cursor = rows.scanPrefix(view.keys.extents(ranges.stream()))) {
            while (cursor.next()) {
                Extent extent = Extent.at(cursor);
                assertThat(extent.start()).isGreaterThanOrEqualTo(end);
                end = extent.end();
                stored += extent.slice().length();
            }
        }
        assertThat(ranges.stored()).isEqualTo(stored);
        assertThat(end <= size || ranges.untrimmed()).as("trimmed, or marked as not").isTrue();
    }

    private void checkReferences() {
        each('i', Inode::read).stream().map(Inode::object).filter(Objects::nonNull)
                .forEach(object -> {
                    count(object.content());
                    if (object.content() instanceof Content.Ranges ranges) {
                        checkExtents(ranges, object.size());
                        count(new Content.Extents(ranges.stream()));
                    }
                });
        each('p', PartRow::read).forEach(part -> count(part.content()));
        each('s', Span::read).forEach(span -> count(span.part().content()));
        each('x', Slice::read).forEach(slice -> count(new Content.Single(slice)));
        each('w', StagedStream::read).forEach(staged -> count(new Content.Extents(staged.stream())));
        Map<Long, Garbage> garbage = new HashMap<>();
        for (Garbage item : each('g', Garbage::read)) {
            garbage.put(item.number(), item);
            if (item.kind() == Garbage.Kind.EXTENTS) {
                count(new Content.Extents(item.id()));
            }
        }

        table('k').forEach((key, value) -> {
            ChunkRow row = ChunkRow.read(new Decoder(value));
            assertThat(row.references()).isEqualTo(Objects.requireNonNullElse(uses.remove(idIn(key)), 0L));
            assertThat(row.usedBytes()).isEqualTo(usedBytes.getOrDefault(idIn(key), 0L));
            if (row.references() == 0) {
                assertThat(garbage.get(row.garbageNumber()).id()).isEqualTo(idIn(key));
            }
        });
        assertThat(uses).as("uses of chunks without a row").isEmpty();
        table('x').keySet().forEach(key -> assertThat(ownedStreams).contains(idIn(key)));
        assertThat(view.bucket().garbage).isEqualTo(garbage.size());
        assertThat(view.bucket().stagedStreams).isEqualTo(table('w').size());
    }

    private void checkQueues() {
        Map<Urgency, Long> lanes = each('k', ChunkRow::read).stream().map(ChunkRow::queued).filter(Objects::nonNull)
                .collect(Collectors.groupingBy(urgency -> urgency, Collectors.counting()));
        assertThat(view.bucket().repairs).isEqualTo(lanes);
        assertThat(table('q').keySet().stream().map(key -> view.chunk(Keys.lastId(key)).queued())
                .collect(Collectors.groupingBy(urgency -> urgency, Collectors.counting()))).isEqualTo(lanes);
        assertThat(view.bucket().receipts).isEqualTo(table('r').size());
    }

    private void count(Content content) {
        if (content instanceof Content.Single(Slice slice)) {
            uses.merge(slice.chunk(), 1L, Long::sum);
            usedBytes.merge(slice.chunk(), (long) slice.length(), Long::sum);
        } else if (content instanceof Content.Extents(Id stream)) {
            assertThat(ownedStreams.add(stream)).as("one owner").isTrue();
        }
    }

    private <T> List<T> each(char table, Function<Decoder, T> reader) {
        return table(table).values().stream().map(value -> reader.apply(new Decoder(value))).toList();
    }

    private SortedMap<byte[], byte[]> table(char table) {
        byte[] prefix = new Encoder().fixed(view.keys.bucket()).tag(table).toBytes();
        return rows.asMap().subMap(prefix, Rows.endOf(prefix));
    }

    private static Id idIn(byte[] key) {
        return new Decoder(key, Long.BYTES + 1).id();
    }
}
