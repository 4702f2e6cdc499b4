package io.skerry.server.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.skerry.api.ChecksumAlgorithm;
import io.skerry.api.ObjectInfo;
import io.skerry.api.ObjectReader;
import io.skerry.api.PartRange;
import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.codec.Id;
import io.skerry.server.crypto.BadSealException;
import io.skerry.server.crypto.Sealer;
import io.skerry.server.namespace.Blob;
import io.skerry.server.namespace.BucketView;
import io.skerry.server.namespace.Content;
import io.skerry.server.namespace.ContentMap;
import io.skerry.server.namespace.Reference;
import io.skerry.server.namespace.ShardCommand;
import io.skerry.server.namespace.Slice;
import io.skerry.server.namespace.Span;
import io.skerry.server.namespace.StoredObject;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An open object. It holds no snapshot: its content never changes, and a pin keeps the reaper from it. */
final class LocalReader implements ObjectReader {
    private static final int SLICES_PER_LOOKUP = 32;

    private final DataPlane data;
    private final Bucket bucket;
    private final StoredObject object;
    private final ObjectInfo info;
    /** Looked up with the inode, which saves most reads a second snapshot. */
    private final @Nullable Blob onlyBlob;
    private boolean closed;

    private record Located(Slice slice, Blob blob) {}

    LocalReader(DataPlane data, Bucket bucket, String key, BucketView view) {
        this.data = data;
        this.bucket = bucket;
        this.object = find(view, key);
        this.info = object.info(key);
        this.onlyBlob = object.content() instanceof Content.Single(Slice slice)
                ? new ContentMap(view).blob(slice.chunk())
                : null;
        Id anchor = object.content().anchor();
        if (anchor != null) {
            data.pins().pin(anchor);
        }
    }

    static StoredObject find(BucketView view, String key) {
        StoredObject object = view.object(key);
        if (object == null) {
            throw BucketView.noSuchKey();
        }
        return object;
    }

    /** The reader, if a copy into that bucket can share its chunks. */
    static @Nullable LocalReader within(Bucket bucket, ObjectReader reader) {
        return reader instanceof LocalReader local && local.bucket.shard().equals(bucket.shard())
                && local.bucket.id() == bucket.id() ? local : null;
    }

    @Override
    public ObjectInfo info() {
        return info;
    }

    Content content() {
        if (closed) {
            throw new IllegalStateException("The reader is closed");
        }
        return object.content();
    }

    @Override
    public void transferTo(long offset, long length, OutputStream out) throws IOException {
        Rules.checkRange(offset, length, object.size());
        if (length == 0) {
            return;
        }
        if (content() instanceof Content.Inline(byte[] sealed)) {
            out.write(openInline(sealed), (int) offset, (int) length);
            return;
        }
        data.frames().admit();
        try {
            for (long done = 0; done < length;) {
                for (Located next : locate(offset + done, length - done)) {
                    data.read(bucket, next.slice(), next.blob(), out);
                    done += next.slice().length();
                }
            }
        } finally {
            data.frames().leave();
        }
    }

    @Override
    public Optional<PartRange> part(int position) {
        if (!(content() instanceof Content.Parts parts)) {
            return position == 1 ? Optional.of(new PartRange(0, info.size(), info.checksum())) : Optional.empty();
        }
        if (position < 1 || position > parts.count()) {
            return Optional.empty();
        }
        Span span = bucket.read(view -> new ContentMap(view).span(parts, position));
        return Optional.of(new PartRange(span.offset(), span.part().size(), span.part().checksum()));
    }

    /** Adds references to the chunks of a range, reading none of them. */
    void share(long offset, long length, DraftBuilder draft) {
        Content content = content();
        for (long done = 0; done < length;) {
            long skip = done;
            List<Slice> slices = bucket.read(view -> new ContentMap(view)
                    .slices(content, offset + skip, length - skip, ShardCommand.MAX_REFERENCES));
            for (Slice slice : slices) {
                draft.add(new Reference(slice, null));
                done += slice.length();
            }
        }
    }

    /** The MD5 and checksum of a range. It is read only if it was not uploaded as one body with those digests. */
    BodyDigests.Result digests(long offset, long length, @Nullable ChecksumAlgorithm algorithm) {
        BodyDigests.Result stored = storedDigests(offset, length);
        if (stored != null && algorithm == null) {
            return new BodyDigests.Result(stored.etag(), null);
        }
        if (stored != null && stored.checksum() != null && stored.checksum().algorithm() == algorithm
                && stored.checksum().parts() == 0) {
            return stored;
        }
        return BodyDigests.of(this, offset, length, true, algorithm);
    }

    @Override
    public void close() {
        Id anchor = object.content().anchor();
        if (!closed && anchor != null) {
            data.pins().unpin(anchor);
        }
        closed = true;
    }

    private BodyDigests.@Nullable Result storedDigests(long offset, long length) {
        if (content() instanceof Content.Parts parts) {
            Span span = bucket.read(view -> new ContentMap(view).spanAt(parts, offset));
            return span.offset() == offset && span.part().size() == length
                    ? new BodyDigests.Result(span.part().etag(), span.part().checksum())
                    : null;
        }
        boolean etagIsMd5 = info.etag().indexOf('-') < 0;
        return etagIsMd5 && length == info.size() ? new BodyDigests.Result(info.etag(), info.checksum()) : null;
    }

    private List<Located> locate(long offset, long length) {
        if (onlyBlob != null && content() instanceof Content.Single(Slice slice)) {
            return List.of(new Located(slice.cut(offset, length), onlyBlob));
        }
        return bucket.read(view -> {
            ContentMap map = new ContentMap(view);
            List<Located> located = new ArrayList<>();
            for (Slice slice : map.slices(content(), offset, length, SLICES_PER_LOOKUP)) {
                located.add(new Located(slice, map.blob(slice.chunk())));
            }
            return located;
        });
    }

    private byte[] openInline(byte[] sealed) {
        try {
            return Sealer.openInline(bucket.key(), sealed);
        } catch (BadSealException e) {
            data.damage().report(bucket, "Object " + URLEncoder.encode(info.key(), UTF_8), "failed authentication",
                    view -> {
                        StoredObject current = view.object(info.key());
                        return current != null && current.written() == object.written();
                    });
            throw new StoreException(Refusal.DAMAGED, "The object failed authentication", e);
        }
    }
}
