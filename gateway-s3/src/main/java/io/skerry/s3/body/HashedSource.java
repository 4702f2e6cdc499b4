package io.skerry.s3.body;

import io.skerry.api.internal.Digests;
import io.skerry.s3.protocol.S3Error;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** A plain body whose SHA-256 was signed. It does not reach its end unless the hash is right. */
final class HashedSource implements ByteSource {
    private final ByteSource source;
    private final String expectedHex;
    private final MessageDigest sha256 = Digests.sha256();

    HashedSource(ByteSource source, String expectedHex) {
        this.source = source;
        this.expectedHex = expectedHex;
    }

    @Override
    public @Nullable ByteBuffer read() throws IOException {
        ByteBuffer piece = source.read();
        if (piece != null) {
            sha256.update(piece.duplicate());
        } else if (!HexFormat.of().formatHex(sha256.digest()).equalsIgnoreCase(expectedHex)) {
            throw S3Error.CONTENT_SHA256_MISMATCH
                    .because("The body does not have the SHA-256 in x-amz-content-sha256.");
        }
        return piece;
    }
}
