package io.skerry.server.namespace;

import io.skerry.api.Checksum;
import io.skerry.api.ChecksumAlgorithm;
import io.skerry.api.ChecksumPlan;
import io.skerry.api.ObjectMetadata;
import io.skerry.api.Precondition;
import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/** Writes and reads the API's value types. */
final class ValueCodec {
    /** The stored numbering, which must not follow changes to the enum. */
    private static final ChecksumAlgorithm[] ALGORITHMS = {ChecksumAlgorithm.CRC32, ChecksumAlgorithm.CRC32C,
            ChecksumAlgorithm.CRC64NVME, ChecksumAlgorithm.SHA1, ChecksumAlgorithm.SHA256};

    private ValueCodec() {}

    static void writeMetadata(ObjectMetadata metadata, Encoder out) {
        writePairs(metadata.headers(), out);
        writePairs(metadata.user(), out);
    }

    static ObjectMetadata readMetadata(Decoder in) {
        return new ObjectMetadata(readPairs(in), readPairs(in));
    }

    static void writeChecksum(Checksum checksum, Encoder out) {
        out.tag(Arrays.asList(ALGORITHMS).indexOf(checksum.algorithm())).raw(checksum.value()).number(checksum.parts());
    }

    static Checksum readChecksum(Decoder in) {
        ChecksumAlgorithm algorithm = in.among(ALGORITHMS);
        return new Checksum(algorithm, Base64.getEncoder().encodeToString(in.raw(algorithm.bytes())), in.count());
    }

    static void writePlan(ChecksumPlan plan, Encoder out) {
        out.tag(Arrays.asList(ALGORITHMS).indexOf(plan.algorithm())).flag(plan.fullObject());
    }

    static ChecksumPlan readPlan(Decoder in) {
        return new ChecksumPlan(in.among(ALGORITHMS), in.flag());
    }

    static void writePrecondition(Precondition precondition, Encoder out) {
        out.optionalText(precondition.ifMatch()).flag(precondition.ifAbsent());
    }

    static Precondition readPrecondition(Decoder in) {
        return new Precondition(in.optional(Decoder::text), in.flag());
    }

    /** Sorted, since an immutable map's order differs between processes and replicas must store equal bytes. */
    static void writePairs(Map<String, String> pairs, Encoder out) {
        Map<String, String> sorted = pairs.size() < 2 ? pairs : new TreeMap<>(pairs);
        out.list(sorted.entrySet(), (pair, to) -> to.text(pair.getKey()).text(pair.getValue()));
    }

    static Map<String, String> readPairs(Decoder in) {
        int size = in.size();
        if (size == 0) {
            return Map.of();
        }
        Map<String, String> pairs = HashMap.newHashMap(size);
        for (int i = 0; i < size; i++) {
            pairs.put(in.text(), in.text());
        }
        return pairs;
    }
}
