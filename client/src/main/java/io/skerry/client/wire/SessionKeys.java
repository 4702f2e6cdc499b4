package io.skerry.client.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** What both ends derive from the secret key and the greetings. A nonce from each makes it good for one connection. */
public final class SessionKeys {
    private static final String HMAC = "HmacSHA256";

    private final byte[] session;

    public SessionKeys(String secretKey, byte[] hello, byte[] challenge) {
        byte[] transcript = ByteBuffer.allocate(hello.length + challenge.length).put(hello).put(challenge).array();
        // The prefix keeps these keys apart from those that S3 signatures derive from the same secret.
        session = hmac(("SKRY" + secretKey).getBytes(UTF_8), transcript);
    }

    public byte[] clientProof() {
        return derive("client proof");
    }

    public byte[] nodeProof() {
        return derive("node proof");
    }

    public Sealing clientSealing() {
        return new Sealing(derive("client frames"), derive("node frames"));
    }

    public Sealing nodeSealing() {
        return new Sealing(derive("node frames"), derive("client frames"));
    }

    private byte[] derive(String label) {
        return hmac(session, label.getBytes(UTF_8));
    }

    private static byte[] hmac(byte[] key, byte[] message) {
        try {
            Mac mac = Mac.getInstance(HMAC);
            mac.init(new SecretKeySpec(key, HMAC));
            return mac.doFinal(message);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every Java runtime has " + HMAC, e);
        }
    }
}
