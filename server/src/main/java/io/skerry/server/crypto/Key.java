package io.skerry.server.crypto;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import io.skerry.server.codec.FormatException;
import io.skerry.server.codec.Id;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import javax.crypto.Mac;
import javax.crypto.SecretKey;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * 256 secret bits and a public id. A key encrypts nothing itself: each use derives its own from it. Safe for any
 * thread.
 *
 * <p>A context says where a wrapped value belongs, so that it cannot be moved elsewhere. Unwrapping throws
 * {@link BadSealException} for a wrong key, context or byte, and {@link FormatException} for a newer format.
 */
public final class Key {
    private static final int BYTES = 32;
    /** Part of the stored format: another count gives another key. */
    private static final int STRETCH_ROUNDS = 25_000;
    private static final String HMAC = "HmacSHA256";
    private static final SecureRandom RANDOM = new SecureRandom();

    private final long id;
    private final byte[] secret;
    /** Only ever cloned, which saves the provider look-up and one block of hashing. */
    private final Mac prototype;

    private Key(long id, byte[] secret) {
        this.id = id;
        this.secret = secret;
        try {
            prototype = Mac.getInstance(HMAC);
            prototype.init(new SecretKeySpec(secret, HMAC));
            prototype.update(new byte[0]);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("This JDK lacks " + HMAC, e);
        }
    }

    public static Key random(long id) {
        return new Key(id, randomSecret());
    }

    public static Key of(long id, byte[] secret) {
        return new Key(id, secret.clone());
    }

    public static byte[] randomSecret() {
        byte[] secret = new byte[BYTES];
        RANDOM.nextBytes(secret);
        return secret;
    }

    /** The key, with id 0, that a cluster secret stands for. Slow on purpose, as the secret may be a passphrase. */
    public static Key fromSecret(String clusterSecret, byte[] salt) {
        if (clusterSecret.isEmpty()) {
            throw new IllegalArgumentException("The cluster secret is empty");
        }
        if (salt.length == 0) {
            throw new FormatException("The salt of a cluster secret is missing");
        }
        PBEKeySpec spec = new PBEKeySpec(clusterSecret.toCharArray(), salt, STRETCH_ROUNDS, BYTES * Byte.SIZE);
        try {
            return new Key(0, SecretKeyFactory.getInstance("PBKDF2With" + HMAC).generateSecret(spec).getEncoded());
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("This JDK lacks PBKDF2", e);
        } finally {
            spec.clearPassword();
        }
    }

    public long id() {
        return id;
    }

    public byte[] wrap(Key child, String context) {
        byte[] plain = new Encoder(Long.BYTES + BYTES).fixed(child.id).raw(child.secret).toBytes();
        return Envelope.seal(this, Purpose.KEY, context, plain, plain.length);
    }

    public Key unwrap(byte[] wrapped, String context) {
        Decoder plain = new Decoder(Envelope.open(this, Purpose.KEY, context, wrapped));
        return new Key(plain.fixed(), plain.raw(BYTES));
    }

    public byte[] wrapSecret(byte[] secret, String context) {
        return Envelope.seal(this, Purpose.SECRET, context, secret, secret.length);
    }

    public byte[] unwrapSecret(byte[] wrapped, String context) {
        return Envelope.open(this, Purpose.SECRET, context, wrapped);
    }

    /** Names a chunk by its content, in a way that tells nothing to someone without this key. */
    public Id chunkId(byte[] sha256) {
        Mac mac = macFor(Purpose.CHUNK_ID);
        return Id.of(mac.doFinal(sha256));
    }

    /** A key that takes both this one and another secret to make. */
    public Key combinedWith(byte[] other, long combinedId) {
        return new Key(combinedId, macFor(Purpose.COMBINED).doFinal(other));
    }

    /** Recognises a secret again, and tells nothing of it. */
    public long fingerprintOf(byte[] other) {
        return new Decoder(macFor(Purpose.FINGERPRINT).doFinal(other)).fixed();
    }

    /** Stands for an ETag, against which nobody without this key can try guesses at the content. */
    public String mask(String etag) {
        return Id.of(macFor(Purpose.ETAG).doFinal(etag.getBytes(UTF_8))).toString();
    }

    /** The key for one sealing. Everything it is derived from is thereby authenticated. */
    SecretKey derive(Purpose purpose, int version, Id fresh, int length, String context) {
        Mac mac = macFor(purpose);
        mac.update(ByteBuffer.allocate(1 + Long.BYTES + Id.BYTES + Integer.BYTES).put((byte) version).putLong(id)
                .putLong(fresh.high()).putLong(fresh.low()).putInt(length).array());
        return new SecretKeySpec(mac.doFinal(context.getBytes(UTF_8)), "AES");
    }

    private Mac macFor(Purpose purpose) {
        try {
            Mac mac = (Mac) prototype.clone();
            mac.update(purpose.label);
            return mac;
        } catch (CloneNotSupportedException e) {
            throw new IllegalStateException("This JDK cannot clone " + HMAC, e);
        }
    }

    @Override
    public String toString() {
        return "key " + id;
    }
}
