package io.skerry.server.namespace;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Id;
import io.skerry.server.kv.Cursor;
import io.skerry.server.kv.Rows;
import java.util.ArrayList;
import java.util.List;

/** Finds the slices behind a range of a body. */
public final class ContentMap {
    private final BucketView view;

    public ContentMap(BucketView view) {
        this.view = view;
    }

    static ContentMap ofLive(BucketView view) {
        view.liveBucket();
        return new ContentMap(view);
    }

    /**
     * The first slices of a range that is not empty, cut to fit it: at least one, and at most {@code limit}. Ask again
     * for the rest.
     */
    public List<Slice> slices(Content content, long offset, long length, int limit) {
        return switch (content) {
            case Content.Empty _ -> throw new IllegalArgumentException("Empty content has no range");
            case Content.Inline _ -> throw new IllegalArgumentException("Inline content has no chunks");
            case Content.Single(Slice slice) -> List.of(slice.cut(offset, length));
            case Content.Extents(Id stream) -> extents(stream, offset, length, limit);
            case Content.Parts parts -> {
                Span span = spanAt(parts, offset);
                long skip = offset - span.offset();
                yield slices(span.part().content(), skip, Math.min(length, span.part().size() - skip), limit);
            }
        };
    }

    public Span span(Content.Parts parts, int position) {
        Span span = view.row(view.keys.span(parts.upload(), position), Span::read);
        if (span == null) {
            throw reclaimed();
        }
        return span;
    }

    /** The last span that starts at or before an offset. */
    public Span spanAt(Content.Parts parts, long offset) {
        int low = 1;
        int high = parts.count();
        while (low < high) {
            int middle = (low + high + 1) >>> 1;
            if (span(parts, middle).offset() <= offset) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return span(parts, low);
    }

    public Blob blob(Id chunk) {
        ChunkRow row = view.chunk(chunk);
        if (row == null) {
            throw reclaimed();
        }
        return row.blob();
    }

    private List<Slice> extents(Id stream, long offset, long length, int limit) {
        List<Slice> slices = new ArrayList<>();
        long end = offset + length;
        long at = offset;
        try (Cursor cursor = view.rows.scan(view.keys.extent(stream, at + 1), Rows.endOf(view.keys.extents(stream)))) {
            while (at < end && slices.size() < limit) {
                if (!cursor.next()) {
                    throw reclaimed();
                }
                Slice whole = Slice.read(new Decoder(cursor.value()));
                long start = Keys.lastNumber(cursor.key()) - whole.length();
                if (start > at) {
                    throw reclaimed();
                }
                Slice slice = whole.cut(at - start, end - at);
                slices.add(slice);
                at += slice.length();
            }
        }
        return slices;
    }

    public static StoreException reclaimed() {
        return new StoreException(Refusal.UNAVAILABLE, "The data was deleted and reclaimed while it was in use");
    }
}
