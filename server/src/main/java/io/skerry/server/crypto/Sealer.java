package io.skerry.server.crypto;

import io.skerry.server.codec.Id;
import java.util.BitSet;
import java.util.Objects;
import javax.crypto.SecretKey;

/**
 * Seals or opens the frames of one blob, on one thread. A blob id must be drawn afresh for every sealing: the nonce is
 * the frame number, so other bytes under the same id would give both away.
 */
public final class Sealer {
    /** Authenticated with every frame, and not stored in it: whoever records the blob's id records its format. */
    public static final int VERSION = 1;
    public static final int FRAME_BYTES = 65536;
    public static final int TAG_BYTES = Gcm.TAG_BYTES;
    public static final int SEALED_FRAME_BYTES = FRAME_BYTES + TAG_BYTES;

    private static final int WARM_UP_CALLS = 20_000;
    private static final int WARM_UP_BYTES = 1024;

    private final Id blob;
    private final int plainLength;
    private final SecretKey key;
    private final BitSet sealedFrames = new BitSet();

    public Sealer(Key parent, Id blob, int plainLength) {
        this.blob = blob;
        this.plainLength = plainLength;
        this.key = parent.derive(Purpose.BLOB, VERSION, blob, plainLength, "");
    }

    public static int sealedLength(int plainLength) {
        return Math.addExact(plainLength, frames(plainLength) * TAG_BYTES);
    }

    /** Seals a frame in place, once. The buffer needs room for the tag behind the frame's bytes. */
    public void seal(int frame, byte[] buffer) {
        int length = lengthOf(frame);
        if (sealedFrames.get(frame)) {
            throw new IllegalStateException("Frame " + frame + " of blob " + blob + " was already sealed");
        }
        sealedFrames.set(frame);
        Gcm.seal(key, frame, buffer, length, buffer, 0);
    }

    /**
     * Returns the frame's plain length. Passing one array twice works, and costs a copy.
     *
     * @throws BadSealException if these are not the bytes that were sealed as this frame of this blob
     */
    public int open(int frame, byte[] sealed, byte[] plain) {
        int length = lengthOf(frame);
        if (!Gcm.open(key, frame, sealed, 0, length + TAG_BYTES, plain)) {
            throw new BadSealException("Frame " + frame + " of blob " + blob + " is damaged, or has another key");
        }
        return length;
    }

    /** Seals the first {@code length} bytes into a value that needs only the parent key to open. */
    public static byte[] sealInline(Key parent, byte[] plain, int length) {
        return Envelope.seal(parent, Purpose.INLINE, "", plain, length);
    }

    public static byte[] openInline(Key parent, byte[] sealed) {
        return Envelope.open(parent, Purpose.INLINE, "", sealed);
    }

    /** GCM is a hundred times slower until it is compiled, which takes calls, not bytes. Run this in the background. */
    public static void warmUp() {
        Key parent = Key.random(0);
        byte[] sealed = new byte[WARM_UP_BYTES + TAG_BYTES];
        byte[] plain = new byte[WARM_UP_BYTES];
        for (int i = 0; i < WARM_UP_CALLS; i++) {
            Sealer sealer = new Sealer(parent, new Id(0, i), WARM_UP_BYTES - i % 32);
            sealer.seal(0, sealed);
            sealer.open(0, sealed, plain);
        }
    }

    private static int frames(int plainLength) {
        return Math.ceilDiv(plainLength, FRAME_BYTES);
    }

    private int lengthOf(int frame) {
        return Math.min(FRAME_BYTES, plainLength - Objects.checkIndex(frame, frames(plainLength)) * FRAME_BYTES);
    }
}
