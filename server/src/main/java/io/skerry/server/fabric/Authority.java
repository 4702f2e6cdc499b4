package io.skerry.server.fabric;

import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.spec.ECGenParameterSpec;
import java.security.spec.PKCS8EncodedKeySpec;
import java.security.spec.X509EncodedKeySpec;

/** The key pair that signs a cluster's certificates. Whoever holds it can pose as any node. */
public final class Authority {
    private static final int VERSION = 1;

    private Authority() {}

    /** A new authority in its stored form, which is secret. */
    public static byte[] generate() {
        KeyPair keys = newKeys();
        return new Encoder().tag(VERSION).bytes(keys.getPublic().getEncoded()).bytes(keys.getPrivate().getEncoded())
                .toBytes();
    }

    static KeyPair read(byte[] authority) throws GeneralSecurityException {
        Decoder in = new Decoder(authority).version("certificate authority", VERSION);
        KeyFactory keys = KeyFactory.getInstance("EC");
        return new KeyPair(keys.generatePublic(new X509EncodedKeySpec(in.bytes())),
                keys.generatePrivate(new PKCS8EncodedKeySpec(in.bytes())));
    }

    static KeyPair newKeys() {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
            generator.initialize(new ECGenParameterSpec("secp256r1"));
            return generator.generateKeyPair();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("This JDK lacks the curve P-256", e);
        }
    }
}
