package io.skerry.s3.auth;

import static java.util.Objects.requireNonNull;

import io.netty.handler.codec.http.HttpHeaders;
import io.netty.util.AsciiString;
import io.skerry.api.Caller;
import io.skerry.api.Keyring;
import io.skerry.s3.protocol.Addressing;
import io.skerry.s3.protocol.RequestUri;
import io.skerry.s3.protocol.S3Error;
import io.skerry.s3.protocol.S3Exception;
import io.skerry.s3.protocol.Text;
import io.skerry.s3.protocol.Uris;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/** Checks that a request was signed with a key that is valid now. */
public final class Authenticator {
    private static final int CACHED_KEYS = 4096;
    private static final String AMZ = "x-amz-";

    private final Keyring keyring;
    private final Addressing addressing;
    private final InstantSource clock;
    /** Saves four HMACs a request, and no more: the keyring is still asked each time, so revoking works at once. */
    private final Map<String, SigningKey> keysByCredential = new ConcurrentHashMap<>();

    public Authenticator(Keyring keyring, Addressing addressing, InstantSource clock) {
        this.addressing = addressing;
        this.keyring = keyring;
        this.clock = clock;
    }

    public Signer authenticate(String method, RequestUri uri, HttpHeaders headers) {
        Instant now = clock.instant();
        SignatureV2 old = SignatureV2.of(headers, uri.query(), now);
        return old != null
                ? verify(old, method, uri, headers)
                : verify(Claim.of(headers, uri.query(), now), method, uri, headers);
    }

    private Signer verify(SignatureV2 signature, String method, RequestUri uri, HttpHeaders headers) {
        Caller caller = holderOf(signature.accessKey());
        String bucketInHost = addressing.bucketIn(headers.get("host", ""));
        if (!signature.matches(caller.credentials().secretKey(), method, bucketInHost, uri, headers)) {
            throw mismatch();
        }
        return new Signer(caller, headers.get(Claim.PAYLOAD_HASH_HEADER, Signer.UNSIGNED_PAYLOAD), null);
    }

    private Signer verify(Claim claim, String method, RequestUri uri, HttpHeaders headers) {
        Caller caller = holderOf(claim.accessKey());
        List<String> signedNames = Text.split(claim.signedHeaders(), ';');
        requireSigned(headers, signedNames);

        String secret = caller.credentials().secretKey();
        SigningKey cached = keysByCredential.get(claim.credential());
        boolean reusable = cached != null && cached.isFrom(secret);
        SigningKey key = reusable ? requireNonNull(cached) : new SigningKey(secret, claim.scope());
        String preamble = Claim.ALGORITHM + '\n' + claim.timestamp() + '\n' + claim.scope() + '\n';
        Predicate<String> signedWithPath = path -> key.signed(
                preamble + CanonicalRequest.hash(method, path, uri.query(), headers, signedNames, claim),
                claim.signature());
        // Some clients sign the path as they send it, not in its canonical encoding. Both name the same key.
        String canonicalPath = Uris.encodePath(uri.path());
        if (!signedWithPath.test(canonicalPath)
                && (canonicalPath.equals(uri.rawPath()) || !signedWithPath.test(uri.rawPath()))) {
            throw mismatch();
        }
        if (!reusable) {
            remember(claim.credential(), key);
        }
        return new Signer(caller, claim.payloadHash(), new SignatureChain(key, claim));
    }

    private Caller holderOf(String accessKey) {
        return keyring.find(accessKey)
                .orElseThrow(() -> S3Error.INVALID_ACCESS_KEY_ID.because("There is no such access key."));
    }

    private static S3Exception mismatch() {
        return S3Error.SIGNATURE_DOES_NOT_MATCH.because(
                "The signature does not match the request. Check the secret key and the signing method.");
    }

    /** Otherwise the holder of a presigned URL could add a header that changes what it does. */
    private static void requireSigned(HttpHeaders headers, List<String> signedNames) {
        if (!signedNames.contains("host")) {
            throw S3Error.ACCESS_DENIED.because("The Host header must be signed.");
        }
        // A name listed again and again would multiply the bytes to be hashed before anything is proved.
        Set<String> signed = HashSet.newHashSet(signedNames.size());
        for (String name : signedNames) {
            if (!signed.add(name.toLowerCase(Locale.ROOT))) {
                throw S3Error.AUTHORIZATION_HEADER_MALFORMED.because("SignedHeaders lists " + name + " twice.");
            }
        }
        for (var all = headers.iteratorCharSequence(); all.hasNext();) {
            CharSequence sent = all.next().getKey();
            if (AsciiString.regionMatchesAscii(sent, true, 0, AMZ, 0, AMZ.length())) {
                String name = sent.toString().toLowerCase(Locale.ROOT);
                if (!signed.contains(name) && !name.equals(Claim.PAYLOAD_HASH_HEADER)) {
                    throw S3Error.ACCESS_DENIED.because("The header " + name + " is present but not signed.");
                }
            }
        }
    }

    private void remember(String credential, SigningKey key) {
        if (keysByCredential.size() >= CACHED_KEYS) {
            keysByCredential.clear();
        }
        keysByCredential.put(credential, key);
    }
}
