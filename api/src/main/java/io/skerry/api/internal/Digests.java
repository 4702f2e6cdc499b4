package io.skerry.api.internal;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/** The JDK's digests, without the checked exception and the look-up by name. */
public final class Digests {
    private static final MessageDigest MD5 = named("MD5");
    private static final MessageDigest SHA1 = named("SHA-1");
    private static final MessageDigest SHA256 = named("SHA-256");

    private Digests() {}

    public static MessageDigest md5() {
        return fresh(MD5);
    }

    public static MessageDigest sha1() {
        return fresh(SHA1);
    }

    public static MessageDigest sha256() {
        return fresh(SHA256);
    }

    private static MessageDigest fresh(MessageDigest prototype) {
        try {
            return (MessageDigest) prototype.clone();
        } catch (CloneNotSupportedException e) {
            return named(prototype.getAlgorithm());
        }
    }

    private static MessageDigest named(String algorithm) {
        try {
            return MessageDigest.getInstance(algorithm);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("This JDK lacks " + algorithm, e);
        }
    }
}
