package io.skerry.server.store;

import io.skerry.api.BodyOptions;
import io.skerry.api.Checksum;
import io.skerry.api.ChecksumAlgorithm;
import io.skerry.api.ChecksumPlan;
import io.skerry.api.CompletedPart;
import io.skerry.api.Limits;
import io.skerry.api.ListQuery;
import io.skerry.api.ObjectInfo;
import io.skerry.api.ObjectMetadata;
import io.skerry.api.ObjectReader;
import io.skerry.api.Page;
import io.skerry.api.PartInfo;
import io.skerry.api.PartPage;
import io.skerry.api.Precondition;
import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.api.UploadInfo;
import io.skerry.api.UploadRef;
import io.skerry.api.UploadStore;
import io.skerry.api.Writer;
import io.skerry.server.codec.Id;
import io.skerry.server.namespace.BucketView;
import io.skerry.server.namespace.Content;
import io.skerry.server.namespace.ContentMap;
import io.skerry.server.namespace.Draft;
import io.skerry.server.namespace.PartRow;
import io.skerry.server.namespace.ShardCommand;
import io.skerry.server.namespace.StoredObject;
import io.skerry.server.namespace.UploadRow;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Multipart uploads. */
final class LocalUploads implements UploadStore {
    private static final Pattern UPLOAD_ID = Pattern.compile("[0-9a-f]{32}");

    private final Catalog catalog;
    private final DataPlane data;

    LocalUploads(Catalog catalog, DataPlane data) {
        this.catalog = catalog;
        this.data = data;
    }

    @Override
    public UploadInfo create(String bucketName, String key, ObjectMetadata metadata, @Nullable ChecksumPlan plan) {
        Bucket bucket = catalog.bucket(bucketName);
        Rules.checkKey(key);
        Rules.checkMetadata(metadata);
        if (plan != null && plan.fullObject() && !plan.algorithm().isCrc()) {
            throw new StoreException(Refusal.INVALID_REQUEST,
                    "A full-object checksum cannot be made from the parts' " + plan.algorithm() + " checksums");
        }
        data.device().checkRoom(0);
        long now = bucket.shard().now();
        Id id = Id.of(bucket.shard().submit(bucket.id(), new ShardCommand.CreateUpload(key, metadata, plan), now));
        return new UploadRow(key, id, now, metadata, plan).info();
    }

    @Override
    public Writer<PartInfo> putPart(UploadRef ref, int number, BodyOptions body) {
        Bucket bucket = catalog.bucket(ref.bucket());
        Rules.checkPartNumber(number);
        UploadRow upload = bucket.read(view -> find(view, ref));
        ChecksumAlgorithm planned = algorithmOf(upload);
        if (planned != null && body.checksum() != null && body.checksum() != planned) {
            throw new StoreException(Refusal.INVALID_REQUEST,
                    "The upload was created with a " + planned + " checksum, not " + body.checksum());
        }
        return partWriter(bucket, upload, number, body.size(), planned != null ? planned : body.checksum());
    }

    @Override
    public PartInfo copyPart(UploadRef ref, int number, ObjectReader source, long offset, long length) {
        Bucket bucket = catalog.bucket(ref.bucket());
        Rules.checkPartNumber(number);
        Rules.checkRange(offset, length, source.info().size());
        Rules.checkBodySize(length);
        UploadRow upload = bucket.read(view -> find(view, ref));
        LocalReader local = LocalReader.within(bucket, source);
        if (local == null || local.content() instanceof Content.Inline) {
            return partWriter(bucket, upload, number, length, algorithmOf(upload)).copyFrom(source, offset, length);
        }
        data.device().checkRoom(0);
        BodyDigests.Result digests = local.digests(offset, length, algorithmOf(upload));
        try (DraftBuilder shared = new DraftBuilder(data, bucket)) {
            local.share(offset, length, shared);
            return shared.publish(draft -> publishPart(bucket, upload, number, draft, digests));
        }
    }

    @Override
    public ObjectInfo complete(UploadRef ref, List<CompletedPart> parts, Precondition precondition,
            @Nullable Checksum checksum, long size) {
        Bucket bucket = catalog.bucket(ref.bucket());
        Rules.checkPrecondition(precondition);
        Assembly.checkOrder(parts);
        try {
            UploadRow upload = bucket.read(view -> find(view, ref));
            Assembly assembly = bucket.read(view -> Assembly.of(find(view, ref), parts, checksum, view));
            if (size >= 0 && size != assembly.size()) {
                throw new StoreException(Refusal.INVALID_REQUEST,
                        "The parts add up to " + assembly.size() + " bytes, not " + size);
            }
            long now = bucket.shard().now();
            bucket.shard().submit(bucket.id(), new ShardCommand.CompleteUpload(ref.key(), upload.id(),
                    assembly.versions(), assembly.etag(), assembly.checksum(), precondition), now);
            return new ObjectInfo(ref.key(), assembly.size(), assembly.etag(), Instant.ofEpochSecond(0, now),
                    upload.metadata(), assembly.checksum(), parts.size());
        } catch (StoreException e) {
            if (e.refusal() != Refusal.NO_SUCH_UPLOAD) {
                throw e;
            }
            return bucket.read(view -> completedBefore(view, ref, parts));
        }
    }

    @Override
    public void abort(UploadRef ref) {
        catalog.bucket(ref.bucket()).submit(new ShardCommand.AbortUpload(ref.key(), idOf(ref)));
    }

    @Override
    public PartPage listParts(UploadRef ref, int after, int limit) {
        Bucket bucket = catalog.bucket(ref.bucket());
        if (after < 0 || limit < 0) {
            throw new StoreException(Refusal.INVALID_ARGUMENT, "A part marker or page size cannot be negative");
        }
        int most = Math.min(limit, Limits.PAGE_ENTRIES);
        return bucket.read(view -> {
            UploadRow upload = find(view, ref);
            List<PartRow> parts = view.parts(upload.id(), after, most + 1);
            return new PartPage(upload.info(), parts.stream().limit(most).map(PartRow::info).toList(),
                    most > 0 && parts.size() > most);
        });
    }

    @Override
    public Page<UploadInfo> list(String bucketName, ListQuery query, String afterId) {
        Bucket bucket = catalog.bucket(bucketName);
        Rules.checkQuery(query);
        Id after = parse(afterId);
        if (after == null && !afterId.isEmpty()) {
            throw new StoreException(Refusal.INVALID_ARGUMENT, "The upload id to resume after is malformed");
        }
        return bucket.read(view -> view.listUploads(query, after));
    }

    /** A part is never inline, so that every range of a completed object can be shared by a copy. */
    private BodyWriter<PartInfo> partWriter(Bucket bucket, UploadRow upload, int number, long size,
            @Nullable ChecksumAlgorithm algorithm) {
        return new BodyWriter<>(data, bucket, new BodyOptions(size, true, algorithm), false,
                (draft, digests) -> publishPart(bucket, upload, number, draft, digests));
    }

    private static PartInfo publishPart(Bucket bucket, UploadRow upload, int number, Draft draft,
            BodyDigests.Result digests) {
        long now = bucket.shard().now();
        bucket.shard().submit(bucket.id(),
                new ShardCommand.PutPart(upload.key(), upload.id(), number, digests.etag(), digests.checksum(), draft),
                now);
        return new PartInfo(number, draft.size(), digests.etag(), Instant.ofEpochSecond(0, now), digests.checksum());
    }

    /** The object remembers its upload, which is all that a repeated request needs. */
    private static ObjectInfo completedBefore(BucketView view, UploadRef ref, List<CompletedPart> listed) {
        Id id = idOf(ref);
        StoredObject object = view.object(ref.key());
        if (object == null || !(object.content() instanceof Content.Parts parts) || !parts.upload().equals(id)
                || parts.count() != listed.size()) {
            throw BucketView.noSuchUpload();
        }
        ContentMap map = new ContentMap(view);
        for (int position = 1; position <= parts.count(); position++) {
            Assembly.matching(listed.get(position - 1), map.span(parts, position).part());
        }
        return object.info(ref.key());
    }

    private static UploadRow find(BucketView view, UploadRef ref) {
        return view.upload(ref.key(), idOf(ref));
    }

    private static @Nullable ChecksumAlgorithm algorithmOf(UploadRow upload) {
        return upload.plan() == null ? null : upload.plan().algorithm();
    }

    private static Id idOf(UploadRef ref) {
        Rules.checkKey(ref.key());
        Id id = parse(ref.id());
        if (id == null) {
            throw BucketView.noSuchUpload();
        }
        return id;
    }

    private static @Nullable Id parse(String id) {
        return UPLOAD_ID.matcher(id).matches() ? Id.of(HexFormat.of().parseHex(id)) : null;
    }
}
