package io.skerry.api;

import java.security.MessageDigest;

/** A CRC behind the interface that the SHAs have. */
final class CrcDigest extends MessageDigest {
    private final java.util.zip.Checksum crc;
    private final int bytes;

    CrcDigest(ChecksumAlgorithm algorithm, java.util.zip.Checksum crc) {
        super(algorithm.name());
        this.crc = crc;
        this.bytes = algorithm.bytes();
    }

    @Override
    protected void engineUpdate(byte input) {
        crc.update(input);
    }

    @Override
    protected void engineUpdate(byte[] input, int offset, int length) {
        crc.update(input, offset, length);
    }

    @Override
    protected byte[] engineDigest() {
        byte[] value = CrcAlgebra.toBytes(crc.getValue(), bytes);
        crc.reset();
        return value;
    }

    @Override
    protected void engineReset() {
        crc.reset();
    }
}
