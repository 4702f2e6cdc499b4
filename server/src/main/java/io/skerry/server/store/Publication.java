package io.skerry.server.store;

import io.skerry.api.BodyOptions;
import io.skerry.api.Checksum;
import io.skerry.api.ChecksumAlgorithm;
import io.skerry.api.ObjectInfo;
import io.skerry.api.ObjectMetadata;
import io.skerry.api.ObjectReader;
import io.skerry.api.PartRange;
import io.skerry.api.Precondition;
import io.skerry.api.Writer;
import io.skerry.api.setting.Encryption;
import io.skerry.server.namespace.Content;
import io.skerry.server.namespace.Description;
import io.skerry.server.namespace.Draft;
import io.skerry.server.namespace.ShardCommand;
import io.skerry.server.namespace.StoredObject;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One object on its way into a bucket, as a body or as a copy. */
final class Publication {
    private final DataPlane data;
    private final Gate gate;
    private final String key;
    private final ObjectMetadata metadata;
    private final Precondition precondition;
    private final Admission admission;

    /** The precondition is tried here only to spare the caller a doomed upload. The command decides it. */
    Publication(DataPlane data, Gate gate, String key, ObjectMetadata metadata, Precondition precondition,
            Admission admission) {
        Rules.checkMetadata(metadata);
        gate.checkAndTry(key, precondition);
        this.data = data;
        this.gate = gate;
        this.key = key;
        this.metadata = metadata;
        this.precondition = precondition;
        this.admission = admission;
    }

    Writer<ObjectInfo> writer(BodyOptions body) {
        Bucket bucket = admission.bucket();
        return new BodyWriter<>(data, bucket, body, true,
                (draft, digests) -> publish(draft, bucket.etagFor(digests.etag()), digests.checksum()));
    }

    ObjectInfo copy(ObjectReader source, @Nullable ChecksumAlgorithm algorithm) {
        Bucket bucket = admission.bucket();
        ObjectInfo original = source.info();
        long size = original.size();
        Rules.checkBodySize(size);
        Checksum stored = original.checksum();
        ChecksumAlgorithm chosen = algorithm == null && stored != null ? stored.algorithm() : algorithm;
        Checksum known = stored != null && stored.algorithm() == chosen ? ofWholeBody(stored, source) : null;
        ChecksumAlgorithm wanted = known == null ? chosen : null;
        LocalReader local = LocalReader.within(data, bucket, source);
        if (local == null) {
            boolean newEtag = bucket.hidesDigests() || original.status().encryption().equals(Encryption.CUSTOMER);
            return new BodyWriter<ObjectInfo>(data, bucket, new BodyOptions(size, newEtag, wanted), true,
                    (draft, digests) -> publish(draft, newEtag ? bucket.etagFor(digests.etag()) : original.etag(),
                            known != null ? known : digests.checksum()))
                    .copyFrom(source, 0, size);
        }
        data.checkRoom(0);
        Checksum checksum = wanted == null ? known : BodyDigests.of(data, source, 0, size, false, wanted).checksum();
        if (local.content() instanceof Content.Inline inline) {
            return publish(new Draft(size, inline, List.of()), original.etag(), checksum);
        }
        try (DraftBuilder shared = new DraftBuilder(data, bucket)) {
            local.share(0, size, shared);
            return shared.publish(draft -> publish(draft, original.etag(), checksum));
        }
    }

    private ObjectInfo publish(Draft draft, String etag, @Nullable Checksum checksum) {
        Bucket bucket = admission.bucket();
        Description description = admission.describe(etag, checksum, metadata);
        long now = bucket.now();
        byte[] result = bucket.submit(new ShardCommand.PutObject(key, description, draft, precondition), now);
        return gate.published(key, new StoredObject(draft.size(), now, description, draft.content()), result);
    }

    /** A copy has no parts, so its checksum must cover its bytes. Null if only reading them can give that. */
    private static @Nullable Checksum ofWholeBody(Checksum stored, ObjectReader source) {
        ChecksumAlgorithm algorithm = stored.algorithm();
        if (stored.parts() == 0) {
            return stored;
        }
        if (!algorithm.isCrc()) {
            return null;
        }
        byte[] crc = algorithm.newDigest().digest();
        for (int position = 1; position <= stored.parts(); position++) {
            PartRange part = source.part(position).orElse(null);
            if (part == null || part.checksum() == null || part.checksum().parts() != 0) {
                return null;
            }
            crc = algorithm.concatenate(crc, part.checksum().value(), part.length());
        }
        return Checksum.of(algorithm, crc);
    }
}
