package io.skerry.server.namespace;

import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import io.skerry.server.codec.FormatException;
import io.skerry.server.codec.Id;
import io.skerry.server.kv.Cursor;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A row as a backup has it: without its bucket's id in the key, and without anything that says where pieces are.
 * Saving an unchanged row again gives the same bytes.
 */
@SuppressWarnings("ArrayRecordComponent")
public record SavedRow(byte[] key, byte[] value) {
    private static final int PAGE_BYTES = 1 << 20;

    /** Some rows, and the key to go on from unless they are the last. */
    @SuppressWarnings("ArrayRecordComponent")
    public record Page(List<SavedRow> rows, byte @Nullable [] next) {
        public byte[] encode() {
            return new Encoder().list(rows, SavedRow::write).optional(next, (key, out) -> out.bytes(key)).toBytes();
        }

        public static Page decode(byte[] page) {
            Decoder in = new Decoder(page);
            return new Page(in.list(SavedRow::read), in.optional(Decoder::bytes));
        }
    }

    /** The rows from a key on, which is empty at the start. The bucket's own row is not among them. */
    public static Page page(BucketView view, byte[] from) {
        List<SavedRow> rows = new ArrayList<>();
        int bytes = 0;
        byte[] first = view.keys.rowsFrom(from.length == 0 ? from : view.keys.scoped(from));
        try (Cursor cursor = view.rows.scan(first, view.keys.journal(0))) {
            while (cursor.next()) {
                byte[] key = Keys.unscoped(cursor.key());
                if (bytes >= PAGE_BYTES) {
                    return new Page(rows, key);
                }
                SavedRow stored = new SavedRow(key, cursor.value());
                bytes += stored.bytes();
                SavedRow saved = stored.saved();
                if (saved != null) {
                    rows.add(saved);
                }
            }
        }
        return new Page(rows, null);
    }

    public int bytes() {
        return key.length + value.length;
    }

    public boolean isChunk() {
        return key[0] == 'k';
    }

    /** For the row of a chunk. */
    public Chunk chunk() {
        return new Chunk(Keys.lastId(key), ChunkRow.read(new Decoder(value)));
    }

    /** Reads a list of rows, for a bucket of another id. */
    public static List<SavedRow> movedAll(byte[] rows, long bucket) {
        return new Decoder(rows).list(SavedRow::read).stream().map(row -> row.movedTo(bucket)).toList();
    }

    /** The row for a bucket of another id. Files are pinned under that id, and streams and uploads keep their names. */
    public SavedRow movedTo(long bucket) {
        return switch (key[0]) {
            case 'i' -> Inode.read(new Decoder(value)) instanceof Inode.File file
                    && file.object().content() instanceof Content.Ranges old
                            ? with(file.withObject(file.object().withContent(new Content.Ranges(old.stream(),
                                    Garbage.idOfFile(bucket, old.file().low()), old.version(), old.stored(),
                                    old.churn(),
                                    old.untrimmed())), file.revision()), Inode::write)
                            : this;
            case 'g' -> {
                Garbage old = Garbage.read(new Decoder(value));
                yield old.kind() == Garbage.Kind.FILE
                        ? with(new Garbage(old.number(), old.queued(), old.kind(),
                                Garbage.idOfFile(bucket, old.id().low()), null), Garbage::write)
                        : this;
            }
            case 'k' -> with(chunk().row(), ChunkRow::write);
            case 'e' -> readableBy(Entry::read);
            case 'h' -> readableBy(HistoryRow::read);
            case 'n' -> readableBy(Decoder::number);
            case 'p' -> readableBy(PartRow::read);
            case 's' -> readableBy(Span::read);
            case 'u' -> readableBy(UploadRow::read);
            case 'w' -> readableBy(StagedStream::read);
            case 'x' -> readableBy(in -> Extent.read(0, in));
            case 'a', 'c' -> this;
            default -> throw new FormatException("A backup has a row of the unknown table " + key[0]);
        };
    }

    /** Null for claims, receipts and the repair queue, and for chunks and sealings that nothing uses. */
    private @Nullable SavedRow saved() {
        return switch (key[0]) {
            case 'l', 'q', 'r' -> null;
            case 'g' -> switch (Garbage.read(new Decoder(value)).kind()) {
                case CHUNK, BLOB -> null;
                case EXTENTS, PARTS, SPANS, FILE, TAIL, XATTRS, FRAGMENTS -> this;
            };
            case 'k' -> {
                ChunkRow row = chunk().row();
                Blob unplaced = new Blob(new Id(0, 0), row.blob().keyId(), row.blob().length(), 1, List.of(),
                        row.blob().cold());
                yield row.references() == 0
                        ? null
                        : with(new ChunkRow(row.references(), row.usedBytes(), 0, unplaced, null), ChunkRow::write);
            }
            default -> this;
        };
    }

    /** A row that this build cannot read, as a newer one's may be, would stop each replica whose command met it. */
    private SavedRow readableBy(Consumer<Decoder> reader) {
        reader.accept(new Decoder(value));
        return this;
    }

    private <T> SavedRow with(T changed, BiConsumer<T, Encoder> writer) {
        return new SavedRow(key, new Encoder().with(changed, writer).toBytes());
    }

    public void write(Encoder out) {
        out.bytes(key).bytes(value);
    }

    public static SavedRow read(Decoder in) {
        SavedRow row = new SavedRow(in.bytes(), in.bytes());
        if (row.key.length == 0 || ((row.isChunk() || row.key[0] == 'w') && row.key.length != 1 + Id.BYTES)) {
            throw new FormatException("A saved row's key has the wrong length");
        }
        return row;
    }
}
