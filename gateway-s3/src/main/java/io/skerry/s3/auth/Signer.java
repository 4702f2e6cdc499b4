package io.skerry.s3.auth;

import io.skerry.api.gateway.Caller;
import io.skerry.api.internal.Digests;
import java.time.Instant;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * Who signed a request, and what they signed for its body.
 *
 * @param caller null if the request is anonymous
 * @param payloadHash the body's SHA-256, or a word that says how the body is sent
 * @param chain null but for Signature Version 4, which alone can sign chunks
 */
public record Signer(@Nullable Caller caller, Scheme scheme, String payloadHash, @Nullable SignatureChain chain) {
    public static final String UNSIGNED_PAYLOAD = "UNSIGNED-PAYLOAD";
    public static final String EMPTY_SHA256 = HexFormat.of().formatHex(Digests.sha256().digest());
    public static final Signer NOBODY = new Signer(null, Scheme.NONE, UNSIGNED_PAYLOAD, null);

    /** When the signature says that it was made. One of Version 2 need not say. */
    public @Nullable Instant signed() {
        return chain == null ? null : chain.started();
    }
}
