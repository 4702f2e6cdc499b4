package io.skerry.api;

import io.skerry.api.internal.Digests;
import java.security.MessageDigest;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;

/** The checksums that can be stored with an object. */
public enum ChecksumAlgorithm {
    CRC32(4),
    CRC32C(4),
    CRC64NVME(8),
    SHA1(20),
    SHA256(32);

    private final int bytes;

    ChecksumAlgorithm(int bytes) {
        this.bytes = bytes;
    }

    /** The length of a value. */
    public int bytes() {
        return bytes;
    }

    /** Whether the checksum of a whole can be had from those of its pieces, by {@link #concatenate}. */
    public boolean isCrc() {
        return this != SHA1 && this != SHA256;
    }

    public MessageDigest newDigest() {
        return switch (this) {
            case CRC32 -> new CrcDigest(this, new java.util.zip.CRC32());
            case CRC32C -> new CrcDigest(this, new java.util.zip.CRC32C());
            case CRC64NVME -> new CrcDigest(this, new Crc64Nvme());
            case SHA1 -> Digests.sha1();
            case SHA256 -> Digests.sha256();
        };
    }

    /** The CRC of two bodies one after the other, from their CRCs and the length of the second. */
    public byte[] concatenate(byte[] first, byte[] second, long secondLength) {
        long polynomial = switch (this) {
            case CRC32 -> 0xEDB88320L;
            case CRC32C -> 0x82F63B78L;
            case CRC64NVME -> Crc64Nvme.POLYNOMIAL;
            case SHA1, SHA256 -> throw new UnsupportedOperationException(this + " is not a CRC");
        };
        return new CrcAlgebra(polynomial, bytes).concatenate(first, second, secondLength);
    }
}
