package io.skerry.server.store;

import io.skerry.api.Checksum;
import io.skerry.api.ChecksumAlgorithm;
import io.skerry.api.Expected;
import io.skerry.api.ObjectReader;
import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.codec.Id;
import io.skerry.server.hash.Md5;
import java.security.MessageDigest;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Computes the digests of a body that were asked for, and no others. */
final class BodyDigests {
    private final @Nullable Md5 md5;
    private final @Nullable ChecksumAlgorithm algorithm;
    private final @Nullable MessageDigest checksum;

    /** The ETag is the MD5 if that was asked for, else random and in the form of a multipart ETag. */
    record Result(String etag, @Nullable Checksum checksum) {}

    BodyDigests(DataPlane data, boolean md5, @Nullable ChecksumAlgorithm algorithm) {
        this.md5 = md5 ? data.md5s().newDigest() : null;
        this.algorithm = algorithm;
        this.checksum = algorithm == null ? null : algorithm.newDigest();
    }

    /** Digests a range of what is stored already. */
    static Result of(DataPlane data, ObjectReader source, long offset, long length, boolean md5,
            @Nullable ChecksumAlgorithm algorithm) {
        BodyDigests digests = new BodyDigests(data, md5, algorithm);
        Sink.drain(source, offset, length, (bytes, start, count) -> {
            digests.lend(bytes, start, count);
            digests.settle();
        });
        return digests.finish(Expected.NOTHING);
    }

    /** Adds bytes, which must stay as they are until {@link #settle} or {@link #finish} returns. One must follow. */
    void lend(byte[] bytes, int offset, int length) {
        if (checksum != null) {
            checksum.update(bytes, offset, length);
        }
        if (md5 != null) {
            md5.lend(bytes, offset, length);
        }
    }

    boolean hasMd5() {
        return md5 != null;
    }

    /** Lets others hash what was lent. */
    void offer() {
        if (md5 != null) {
            md5.offer();
        }
    }

    void settle() {
        if (md5 != null) {
            md5.settle();
        }
    }

    Result finish(Expected expected) {
        if ((expected.md5Hex() != null && md5 == null)
                || (expected.checksum() != null && expected.checksum().algorithm() != algorithm)) {
            throw new StoreException(Refusal.INVALID_REQUEST, "A digest was given that was not announced");
        }
        String etag = md5 == null ? Id.random() + "-1" : HexFormat.of().formatHex(md5.digest());
        if (expected.md5Hex() != null && !expected.md5Hex().equals(etag)) {
            throw new StoreException(Refusal.BAD_DIGEST, "The body does not have the MD5 that was given");
        }
        Checksum computed = algorithm == null || checksum == null ? null : Checksum.of(algorithm, checksum.digest());
        if (expected.checksum() != null && !expected.checksum().equals(computed)) {
            throw new StoreException(Refusal.BAD_CHECKSUM,
                    "The body does not have the " + algorithm + " checksum that was given");
        }
        return new Result(etag, computed);
    }
}
