package io.skerry.s3.auth;

import io.skerry.api.Caller;
import io.skerry.api.Digests;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * Who signed a request, and what they signed for its body.
 *
 * @param payloadHash the body's SHA-256, or a word that says how the body is sent
 * @param chain null for Signature Version 2, which cannot sign chunks
 */
public record Signer(Caller caller, String payloadHash, @Nullable SignatureChain chain) {
    public static final String UNSIGNED_PAYLOAD = "UNSIGNED-PAYLOAD";
    public static final String EMPTY_SHA256 = HexFormat.of().formatHex(Digests.sha256().digest());
}
