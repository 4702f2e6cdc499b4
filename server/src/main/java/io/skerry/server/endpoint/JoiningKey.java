package io.skerry.server.endpoint;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.util.HexFormat;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import org.jspecify.annotations.Nullable;

/** The name and secret under which a joining node goes through the native protocol's handshake. */
final class JoiningKey {
    /** No access key has a space or a bracket. */
    static final String NAME = "(joining node)";
    static final int WELCOME_BYTES = 4 << 20;

    private static final byte[] SALT = "skerry joining 1".getBytes(UTF_8);
    private static final int ROUNDS = 25_000;

    private @Nullable String clusterSecret;
    private String stretched = "";

    /** Slow on purpose, as the secret may be a passphrase, and remembered, lest strangers keep a node busy. */
    synchronized String secretFor(String secret) {
        if (!secret.equals(clusterSecret)) {
            try {
                stretched = HexFormat.of().formatHex(SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
                        .generateSecret(new PBEKeySpec(secret.toCharArray(), SALT, ROUNDS, 256)).getEncoded());
            } catch (GeneralSecurityException e) {
                throw new IllegalStateException("This JDK lacks PBKDF2", e);
            }
            clusterSecret = secret;
        }
        return stretched;
    }
}
