package io.skerry.server.store;

import io.skerry.api.ChecksumAlgorithm;
import io.skerry.api.ContentVersion;
import io.skerry.api.ObjectInfo;
import io.skerry.api.ObjectReader;
import io.skerry.api.PartRange;
import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.codec.Id;
import io.skerry.server.crypto.BadSealException;
import io.skerry.server.crypto.Sealer;
import io.skerry.server.namespace.Blob;
import io.skerry.server.namespace.Content;
import io.skerry.server.namespace.ContentMap;
import io.skerry.server.namespace.Located;
import io.skerry.server.namespace.Lookup;
import io.skerry.server.namespace.Reference;
import io.skerry.server.namespace.ShardCommand;
import io.skerry.server.namespace.Slice;
import io.skerry.server.namespace.Span;
import io.skerry.server.namespace.StoredObject;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An open object. It holds no snapshot: a pin keeps the reaper from its content, and a read of a range that a file write
 * has changed since fails.
 */
final class LocalReader implements ObjectReader {
    private static final int SLICES_PER_LOOKUP = 32;
    private static final byte[] ZEROS = new byte[Sealer.FRAME_BYTES];

    private final DataPlane data;
    private final Bucket bucket;
    private final StoredObject object;
    private final ObjectInfo info;
    private final ContentVersion version;

    private final @Nullable Blob onlyBlob;
    private boolean closed;

    /** {@code bucket} is the one that {@linkplain Bucket#holding holds} the object. */
    LocalReader(DataPlane data, Bucket bucket, Lookup.Find.Found found, ObjectInfo info) {
        this.data = data;
        this.bucket = bucket;
        this.object = found.object();
        this.info = info;
        this.version = new ContentVersion(bucket.id(), found.inode(), found.change(), found.modified());
        this.onlyBlob = found.onlyBlob();
        Id anchor = object.content().anchor();
        if (anchor != null) {
            data.pins().pin(anchor);
        }
    }

    /** How a policy names it as the source of a copy. */
    static @Nullable String nameOf(ObjectReader reader) {
        return reader instanceof LocalReader local ? local.bucket.record().name() + "/" + local.info.key() : null;
    }

    /** For a copy that keeps them, which the one who opened it must have been allowed to read. */
    static Map<String, String> tagsOf(ObjectReader reader) {
        Map<String, String> tags = reader instanceof LocalReader local ? local.object.traits().tags() : Map.of();
        if (tags.size() != reader.info().status().tagCount()) {
            throw new StoreException(Refusal.DENIED, "Access is denied: s3:GetObjectTagging on the source");
        }
        return tags;
    }

    /** The reader, if a copy into that bucket can share its chunks. */
    static @Nullable LocalReader within(DataPlane data, Bucket bucket, ObjectReader reader) {
        return reader instanceof LocalReader local && local.data.equals(data) && local.bucket.storesAs(bucket)
                && !local.hasHoles() ? local : null;
    }

    @Override
    public ObjectInfo info() {
        return info;
    }

    @Override
    public ContentVersion version() {
        return version;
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
        data.frames().admit(bucket.tenant());
        try {
            for (long done = 0; done < length;) {
                for (Located next : locate(offset + done, length - done, SLICES_PER_LOOKUP)) {
                    switch (next) {
                        case Located.Stored(Slice slice, Blob blob) -> read(slice, blob, out);
                        case Located.Hole(long zeros) -> writeZeros(zeros, out);
                    }
                    done += next.length();
                }
            }
        } finally {
            data.frames().leave(bucket.tenant());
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
        Span span = bucket.read(new Lookup.Spans(parts, position, position)).getFirst();
        return Optional.of(new PartRange(span.offset(), span.part().size(), span.part().checksum()));
    }

    /** Adds references to the chunks of a range, reading none of them. */
    void share(long offset, long length, DraftBuilder draft) {
        for (long done = 0; done < length;) {
            for (Located next : locate(offset + done, length - done, ShardCommand.MAX_REFERENCES)) {
                if (!(next instanceof Located.Stored stored)) {
                    throw ContentMap.reclaimed();
                }
                draft.add(Reference.toStored(stored.slice()));
                done += next.length();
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
        return BodyDigests.of(data, this, offset, length, true, algorithm);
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
            Span span = bucket.read(new Lookup.SpanAt(parts, offset));
            return span.offset() == offset && span.part().size() == length && isMd5(span.part().etag())
                    ? new BodyDigests.Result(span.part().etag(), span.part().checksum())
                    : null;
        }
        return isMd5(info.etag()) && length == info.size()
                ? new BodyDigests.Result(info.etag(), info.checksum())
                : null;
    }

    private boolean isMd5(String etag) {
        return etag.indexOf('-') < 0 && !bucket.hidesDigests();
    }

    private boolean hasHoles() {
        return object.content() instanceof Content.Ranges ranges
                && (ranges.untrimmed() || ranges.stored() < object.size());
    }

    /** What is under a named or a customer key is not kept in plain. */
    private void read(Slice slice, Blob blob, OutputStream out) throws IOException {
        if (object.size() <= FrameCache.SHORT_READ_BYTES && slice.length() == blob.length() && bucket.mayInline()) {
            data.readSmall(bucket, slice.chunk(), blob, out);
        } else {
            data.read(bucket, slice, blob, out);
        }
    }

    private static void writeZeros(long count, OutputStream out) throws IOException {
        for (long left = count; left > 0; left -= ZEROS.length) {
            out.write(ZEROS, 0, (int) Math.min(left, ZEROS.length));
        }
    }

    private List<Located> locate(long offset, long length, int limit) {
        if (onlyBlob != null && content() instanceof Content.Single(Slice slice)) {
            return List.of(new Located.Stored(slice.cut(offset, length), onlyBlob));
        }
        return bucket.read(new Lookup.Locate(content(), offset, length, limit));
    }

    private byte[] openInline(byte[] sealed) {
        try {
            return Sealer.openInline(bucket.key(), sealed);
        } catch (BadSealException e) {
            data.damage().report(bucket, info.key(), object);
            throw new StoreException(Refusal.DAMAGED, "The object failed authentication", e);
        }
    }
}
