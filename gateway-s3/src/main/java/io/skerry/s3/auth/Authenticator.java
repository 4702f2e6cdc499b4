package io.skerry.s3.auth;

import static java.util.Objects.requireNonNull;

import io.netty.handler.codec.http.HttpHeaders;
import io.netty.util.AsciiString;
import io.skerry.api.gateway.Caller;
import io.skerry.api.gateway.Keyring;
import io.skerry.api.internal.Digests;
import io.skerry.s3.protocol.Addressing;
import io.skerry.s3.protocol.Query;
import io.skerry.s3.protocol.RequestUri;
import io.skerry.s3.protocol.S3Error;
import io.skerry.s3.protocol.S3Exception;
import io.skerry.s3.protocol.Text;
import io.skerry.s3.protocol.Uris;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.HexFormat;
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
    private static final String TOKEN = "x-amz-security-token";
    private static final List<String> FORM_SIGNING = List.of("awsaccesskeyid", "signature", "x-amz-credential",
            "x-amz-signature");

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

    /** A request with no signature is anonymous. One with a wrong signature is refused. */
    public Signer authenticate(String method, RequestUri uri, HttpHeaders headers) {
        Instant now = clock.instant();
        SignatureV2 old = SignatureV2.of(headers, uri.query(), now);
        if (old != null) {
            return verify(old, method, uri, headers);
        }
        Claim claim = Claim.of(headers, uri.query(), now);
        return claim != null
                ? verify(claim, method, uri, headers)
                : new Signer(null, Scheme.NONE, payloadHash(headers), null);
    }

    /** Returns the holder of the lasting key that signed a request to STS. */
    public Caller authenticateSts(String method, RequestUri uri, HttpHeaders headers, byte[] body) {
        String bodyHash = HexFormat.of().formatHex(Digests.sha256().digest(body));
        Claim claim = Claim.ofSts(headers, uri.query(), clock.instant(), bodyHash);
        if (claim == null) {
            throw S3Error.ACCESS_DENIED.because("A request to STS must be signed.");
        }
        Caller caller = requireNonNull(verify(claim, method, uri, headers).caller());
        if (!tokenIn(headers, uri.query()).isEmpty()) {
            throw S3Error.ACCESS_DENIED.because("A temporary key cannot be used to get another.");
        }
        return caller;
    }

    /**
     * Checks the signature of a form's policy. A form with no policy and no trace of a signature is anonymous.
     *
     * @param fields by lower-case name
     */
    public Signer authenticateForm(Map<String, String> fields) {
        if (!fields.containsKey("policy") && FORM_SIGNING.stream().noneMatch(fields::containsKey)) {
            return Signer.NOBODY;
        }
        String policy = field(fields, "policy");
        String token = fields.getOrDefault(TOKEN, "");
        if (fields.containsKey("awsaccesskeyid")) {
            String signature = field(fields, "signature");
            Caller caller = holderOf(field(fields, "awsaccesskeyid"), token);
            if (!SignatureV2.signs(caller.credentials().secretKey(), policy, signature)) {
                throw mismatch();
            }
            return new Signer(caller, Scheme.V2_FORM, Signer.UNSIGNED_PAYLOAD, null);
        }
        Claim claim = Claim.ofForm(field(fields, "x-amz-algorithm"), field(fields, "x-amz-credential"),
                field(fields, "x-amz-date"), field(fields, "x-amz-signature"), clock.instant());
        Caller caller = holderOf(claim.accessKey(), token);
        SigningKey key = new SigningKey(caller.credentials().secretKey(), claim.scope());
        if (!key.signed(policy, claim.signature())) {
            throw mismatch();
        }
        return new Signer(caller, claim.scheme(), claim.payloadHash(), new SignatureChain(key, claim));
    }

    private Signer verify(SignatureV2 signature, String method, RequestUri uri, HttpHeaders headers) {
        Caller caller = holderOf(signature.accessKey(), tokenIn(headers, uri.query()));
        String bucketInHost = addressing.bucketIn(headers.get("host", ""));
        if (!signature.matches(caller.credentials().secretKey(), method, bucketInHost, uri, headers)) {
            throw mismatch();
        }
        Scheme scheme = headers.get("authorization", "").isEmpty() ? Scheme.V2_QUERY : Scheme.V2_HEADER;
        return new Signer(caller, scheme, payloadHash(headers), null);
    }

    private Signer verify(Claim claim, String method, RequestUri uri, HttpHeaders headers) {
        Caller caller = holderOf(claim.accessKey(), tokenIn(headers, uri.query()));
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
        return new Signer(caller, claim.scheme(), claim.payloadHash(), new SignatureChain(key, claim));
    }

    private static String payloadHash(HttpHeaders headers) {
        return headers.get(Claim.PAYLOAD_HASH_HEADER, Signer.UNSIGNED_PAYLOAD);
    }

    private static String field(Map<String, String> fields, String name) {
        String value = fields.get(name);
        if (value == null) {
            throw S3Error.INVALID_ARGUMENT.because("A signed form needs the field " + name + ", before the file.");
        }
        return value;
    }

    /** Empty if there is none. */
    private static String tokenIn(HttpHeaders headers, Query query) {
        String token = headers.get(TOKEN);
        token = token != null ? token : query.get("X-Amz-Security-Token");
        return token != null ? token : query.getOrEmpty(TOKEN);
    }

    private Caller holderOf(String accessKey, String token) {
        if (!token.isEmpty()) {
            return keyring.findTemporary(accessKey, token);
        }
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
