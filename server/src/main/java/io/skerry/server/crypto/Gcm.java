package io.skerry.server.crypto;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.SecretKey;
import javax.crypto.spec.GCMParameterSpec;

/** AES-256-GCM with a counter for a nonce. Every key is used for one blob or envelope only. */
final class Gcm {
    static final int TAG_BYTES = 16;

    private static final int NONCE_BYTES = 12;
    /** A cipher is borrowed for one call that never blocks, so there are about as many as running threads. */
    private static final Queue<Cipher> IDLE = new ConcurrentLinkedQueue<>();

    private Gcm() {}

    static void seal(SecretKey key, int counter, byte[] plain, int length, byte[] sealed, int sealedOffset) {
        try {
            Cipher cipher = borrow(Cipher.ENCRYPT_MODE, key, counter);
            cipher.doFinal(plain, 0, length, sealed, sealedOffset);
            IDLE.add(cipher);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Cannot seal: " + e.getMessage(), e);
        }
    }

    /** Says whether the bytes were authentic. If not, {@code plain} holds nothing of them. */
    static boolean open(SecretKey key, int counter, byte[] sealed, int offset, int sealedLength, byte[] plain) {
        try {
            Cipher cipher = borrow(Cipher.DECRYPT_MODE, key, counter);
            cipher.doFinal(sealed, offset, sealedLength, plain, 0);
            IDLE.add(cipher);
            return true;
        } catch (AEADBadTagException _) {
            return false;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Cannot open a seal: " + e.getMessage(), e);
        }
    }

    private static Cipher borrow(int mode, SecretKey key, int counter) throws GeneralSecurityException {
        Cipher idle = IDLE.poll();
        Cipher cipher = idle != null ? idle : Cipher.getInstance("AES/GCM/NoPadding");
        byte[] nonce = ByteBuffer.allocate(NONCE_BYTES).putInt(NONCE_BYTES - Integer.BYTES, counter).array();
        cipher.init(mode, key, new GCMParameterSpec(TAG_BYTES * Byte.SIZE, nonce));
        return cipher;
    }
}
