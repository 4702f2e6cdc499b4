package io.skerry.api;

import java.util.Base64;

/**
 * A checksum as S3 shows it.
 *
 * @param base64 the big-endian value
 * @param parts 0 if it covers the body's bytes, else the number of part checksums that it covers
 */
public record Checksum(ChecksumAlgorithm algorithm, String base64, int parts) {
    public static Checksum of(ChecksumAlgorithm algorithm, byte[] value) {
        return new Checksum(algorithm, Base64.getEncoder().encodeToString(value), 0);
    }

    public byte[] value() {
        return Base64.getDecoder().decode(base64);
    }
}
