package io.skerry.server.namespace;

import io.skerry.api.ObjectMetadata;
import io.skerry.api.Precondition;
import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.codec.Encoder;
import io.skerry.server.codec.Id;
import io.skerry.server.kv.Changes;
import io.skerry.server.kv.Cursor;
import io.skerry.server.kv.MemoryRows;
import io.skerry.server.kv.MutableRows;
import io.skerry.server.kv.Rows;
import java.util.List;
import java.util.SortedMap;

/** The state machine over rows in memory, applied as a group would apply it, with one bucket open. */
final class TestShard {
    static final long BUCKET = 7;
    static final Id NODE = new Id(1, 1);
    static final long GENERATION = 1;
    static final ShardCommand OPEN = new ShardCommand.OpenBucket(GENERATION, 0, 0);

    final MemoryRows rows = new MemoryRows();
    /** Gets, scans and rows scanned, by commands and through {@link #view}. */
    int reads;
    /** Puts and deletes of the last command. */
    int writes;

    private final ShardMachine machine = new ShardMachine();
    private long clock;

    TestShard() {
        this(true);
    }

    TestShard(boolean withBucket) {
        if (withBucket) {
            apply(OPEN);
        }
    }

    byte[] apply(ShardCommand command) {
        return apply(BUCKET, command);
    }

    byte[] apply(long bucket, ShardCommand command) {
        return apply(bucket, command.encode(++clock));
    }

    byte[] apply(long bucket, byte[] command) {
        Changes changes = new Changes(new Counting());
        byte[] result = machine.apply(bucket, command, changes);
        Counting counting = new Counting();
        writes = 0;
        changes.applyTo(counting);
        return result;
    }

    /** Null if the command was applied. */
    Refusal refusalOf(ShardCommand command) {
        try {
            apply(command);
            return null;
        } catch (StoreException e) {
            return e.refusal();
        }
    }

    BucketView view() {
        return new BucketView(new Counting(), BUCKET);
    }

    Reference newChunk(Id chunk, int length) {
        Blob.Placement piece = new Blob.Placement(1, 0, view().bucket().epoch(), 0, false);
        return new Reference(new Slice(chunk, 0, length), new Blob(new Id(2, ++clock), 1, length, 1, List.of(piece)),
                GENERATION);
    }

    void putEmpty(String key) {
        apply(put(key, "etag", new Draft(0, new Content.Empty(), List.of()), Precondition.NONE));
    }

    void delete(String key) {
        apply(new ShardCommand.DeleteObjects(List.of(key), Precondition.NONE));
    }

    static ShardCommand put(String key, String etag, Draft draft, Precondition precondition) {
        return new ShardCommand.PutObject(key, new Description(etag, null, ObjectMetadata.EMPTY), draft, precondition);
    }

    static Draft single(Reference reference) {
        return new Draft(reference.slice().length(), new Content.Single(reference.slice()), List.of(reference));
    }

    List<Long> garbage(int limit) {
        return view().garbage(0, _ -> true, limit).stream().map(Garbage::number).toList();
    }

    void reapAll() {
        while (view().bucket().hasGarbage()) {
            apply(new ShardCommand.Reap(garbage(100)));
        }
    }

    /** The rows of one of the bucket's tables. */
    SortedMap<byte[], byte[]> table(char table) {
        byte[] prefix = new Encoder().fixed(BUCKET).tag(table).toBytes();
        return rows.asMap().subMap(prefix, Rows.endOf(prefix));
    }

    private final class Counting implements MutableRows {
        @Override
        public byte[] get(byte[] key) {
            reads++;
            return rows.get(key);
        }

        @Override
        public Cursor scan(byte[] from, byte[] until) {
            reads++;
            Cursor cursor = rows.scan(from, until);
            return new Cursor() {
                @Override
                public boolean next() {
                    reads++;
                    return cursor.next();
                }

                @Override
                public byte[] key() {
                    return cursor.key();
                }

                @Override
                public byte[] value() {
                    return cursor.value();
                }

                @Override
                public void close() {
                    cursor.close();
                }
            };
        }

        @Override
        public void put(byte[] key, byte[] value) {
            writes++;
            rows.put(key, value);
        }

        @Override
        public void delete(byte[] key) {
            writes++;
            rows.delete(key);
        }
    }
}
