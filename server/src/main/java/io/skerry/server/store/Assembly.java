package io.skerry.server.store;

import io.skerry.api.Checksum;
import io.skerry.api.ChecksumAlgorithm;
import io.skerry.api.ChecksumPlan;
import io.skerry.api.CompletedPart;
import io.skerry.api.Limits;
import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.api.internal.Digests;
import io.skerry.server.namespace.PartRow;
import io.skerry.server.namespace.ShardCommand;
import io.skerry.server.namespace.UploadRow;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What a list of parts adds up to, once checked against the parts that were uploaded. */
record Assembly(long size, String etag, @Nullable Checksum checksum, List<ShardCommand.PartVersion> versions) {
    static void checkOrder(List<CompletedPart> listed) {
        if (listed.isEmpty()) {
            throw new StoreException(Refusal.INVALID_REQUEST, "An upload needs at least one part");
        }
        int previous = 0;
        for (CompletedPart part : listed) {
            Rules.checkPartNumber(part.number());
            if (part.number() <= previous) {
                throw new StoreException(Refusal.INVALID_PART_ORDER, "The parts must be listed in ascending order");
            }
            previous = part.number();
        }
    }

    static Assembly of(UploadRow upload, List<CompletedPart> listed, @Nullable Checksum expected,
            List<PartRow> uploaded) {
        Map<Integer, PartRow> byNumber = uploaded.stream().collect(Collectors.toMap(PartRow::number, part -> part));
        List<PartRow> parts = new ArrayList<>(listed.size());
        for (CompletedPart wanted : listed) {
            parts.add(matching(wanted, byNumber.get(wanted.number())));
        }
        for (PartRow part : parts.subList(0, parts.size() - 1)) {
            if (part.size() < Limits.MIN_PART_BYTES) {
                throw new StoreException(Refusal.PART_TOO_SMALL, "Part " + part.number() + " has " + part.size()
                        + " bytes, and all but the last need " + Limits.MIN_PART_BYTES);
            }
        }
        return new Assembly(parts.stream().mapToLong(PartRow::size).sum(), etagOf(parts),
                checksumOf(parts, upload.plan(), expected),
                parts.stream().map(part -> new ShardCommand.PartVersion(part.number(), part.serial())).toList());
    }

    static PartRow matching(CompletedPart wanted, @Nullable PartRow part) {
        if (part == null || part.number() != wanted.number() || !part.etag().equalsIgnoreCase(wanted.etag())
                || (wanted.checksum() != null && !wanted.checksum().equals(part.checksum()))) {
            throw new StoreException(Refusal.INVALID_PART,
                    "Part " + wanted.number() + " was not uploaded, or has another ETag or checksum");
        }
        return part;
    }

    private static String etagOf(List<PartRow> parts) {
        MessageDigest md5 = Digests.md5();
        parts.forEach(part -> md5.update(HexFormat.of().parseHex(part.etag())));
        return HexFormat.of().formatHex(md5.digest()) + "-" + parts.size();
    }

    private static @Nullable Checksum checksumOf(List<PartRow> parts, @Nullable ChecksumPlan planned,
            @Nullable Checksum expected) {
        if (expected == null) {
            return planned == null ? null : combine(parts, planned);
        }
        ChecksumAlgorithm algorithm = expected.algorithm();
        if (planned != null && planned.algorithm() != algorithm) {
            throw new StoreException(Refusal.INVALID_REQUEST,
                    "The upload was created with a " + planned.algorithm() + " checksum, not " + algorithm);
        }
        Checksum computed = combine(parts,
                planned != null ? planned : new ChecksumPlan(algorithm, algorithm.isCrc() && expected.parts() == 0));
        if (!computed.base64().equals(expected.base64())) {
            throw new StoreException(Refusal.BAD_CHECKSUM,
                    "The parts do not add up to the " + algorithm + " checksum that was given");
        }
        return computed;
    }

    private static Checksum combine(List<PartRow> parts, ChecksumPlan plan) {
        ChecksumAlgorithm algorithm = plan.algorithm();
        MessageDigest digest = algorithm.newDigest();
        if (plan.fullObject()) {
            byte[] crc = digest.digest();
            for (PartRow part : parts) {
                crc = algorithm.concatenate(crc, valueOf(part, algorithm), part.size());
            }
            return Checksum.of(algorithm, crc);
        }
        parts.forEach(part -> digest.update(valueOf(part, algorithm)));
        return new Checksum(algorithm, Base64.getEncoder().encodeToString(digest.digest()), parts.size());
    }

    private static byte[] valueOf(PartRow part, ChecksumAlgorithm algorithm) {
        Checksum checksum = part.checksum();
        if (checksum == null || checksum.algorithm() != algorithm) {
            throw new StoreException(Refusal.INVALID_REQUEST,
                    "Part " + part.number() + " was uploaded without a " + algorithm + " checksum");
        }
        return checksum.value();
    }
}
