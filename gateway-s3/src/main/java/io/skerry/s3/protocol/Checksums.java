package io.skerry.s3.protocol;

import io.netty.handler.codec.http.HttpHeaders;
import io.skerry.api.Checksum;
import io.skerry.api.ChecksumAlgorithm;
import io.skerry.api.ChecksumPlan;
import io.skerry.api.Limits;
import java.util.Base64;
import java.util.List;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** How S3 names and spells checksums. */
public final class Checksums {
    public static final String HEADER_PREFIX = "x-amz-checksum-";
    public static final String ALGORITHM_HEADER = "x-amz-checksum-algorithm";
    public static final String TYPE_HEADER = "x-amz-checksum-type";
    public static final String MODE_HEADER = "x-amz-checksum-mode";
    public static final String FULL_OBJECT = "FULL_OBJECT";
    public static final String COMPOSITE = "COMPOSITE";
    public static final List<ChecksumAlgorithm> ALGORITHMS = List.of(ChecksumAlgorithm.values());

    private Checksums() {}

    public static String header(ChecksumAlgorithm algorithm) {
        return switch (algorithm) {
            case CRC32 -> "x-amz-checksum-crc32";
            case CRC32C -> "x-amz-checksum-crc32c";
            case CRC64NVME -> "x-amz-checksum-crc64nvme";
            case SHA1 -> "x-amz-checksum-sha1";
            case SHA256 -> "x-amz-checksum-sha256";
        };
    }

    public static String element(ChecksumAlgorithm algorithm) {
        return "Checksum" + algorithm.name();
    }

    /** The algorithm whose values a header carries, or null. */
    public static @Nullable ChecksumAlgorithm carriedBy(String header) {
        for (ChecksumAlgorithm algorithm : ALGORITHMS) {
            if (header(algorithm).equalsIgnoreCase(header)) {
                return algorithm;
            }
        }
        return null;
    }

    /** The algorithm of a name, or null if there is no name. */
    public static @Nullable ChecksumAlgorithm named(@Nullable String name) {
        if (name == null) {
            return null;
        }
        ChecksumAlgorithm algorithm = carriedBy(HEADER_PREFIX + name);
        if (algorithm == null) {
            throw S3Error.INVALID_REQUEST.because("The checksum algorithm must be one of " + ALGORITHMS + ".");
        }
        return algorithm;
    }

    /** The one checksum among a request's headers, or null. */
    public static @Nullable Checksum in(HttpHeaders headers) {
        Checksum found = null;
        for (ChecksumAlgorithm algorithm : ALGORITHMS) {
            String text = headers.get(header(algorithm));
            if (text != null) {
                if (found != null) {
                    throw S3Error.INVALID_REQUEST.because("A request may have only one x-amz-checksum- value.");
                }
                found = parse(algorithm, text);
            }
        }
        return found;
    }

    /** Reads base64, followed for a composite checksum by a dash and the number of parts. */
    public static Checksum parse(ChecksumAlgorithm algorithm, String text) {
        int dash = text.indexOf('-');
        long parts = dash < 0 ? 0 : Text.natural(text.substring(dash + 1));
        byte[] value = decode(dash < 0 ? text : text.substring(0, dash), algorithm.bytes());
        if (value == null || parts == Text.NOT_A_NUMBER || parts > Limits.PARTS) {
            throw S3Error.BAD_DIGEST.because(
                    "A " + algorithm + " checksum must be " + algorithm.bytes() + " bytes in base64.");
        }
        return new Checksum(algorithm, Base64.getEncoder().encodeToString(value), (int) parts);
    }

    /** Returns null unless the text is base64 for exactly that many bytes. */
    public static byte @Nullable [] decode(String base64, int bytes) {
        try {
            byte[] value = Base64.getDecoder().decode(base64);
            return value.length == bytes ? value : null;
        } catch (IllegalArgumentException _) {
            return null;
        }
    }

    public static String format(Checksum checksum) {
        return checksum.parts() == 0 ? checksum.base64() : checksum.base64() + "-" + checksum.parts();
    }

    public static String type(Checksum checksum) {
        return checksum.parts() == 0 ? FULL_OBJECT : COMPOSITE;
    }

    public static String type(ChecksumPlan plan) {
        return plan.fullObject() ? FULL_OBJECT : COMPOSITE;
    }
}
