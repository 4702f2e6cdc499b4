package io.skerry.server.crypto;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.skerry.server.codec.Id;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SealerTest {
    private static final int FRAME = Sealer.FRAME_BYTES;

    private final Key key = Key.random(1);
    private final Id blob = Id.random();
    private final byte[] opened = new byte[FRAME];

    @ParameterizedTest
    @ValueSource(ints = {1, FRAME - 1, FRAME, FRAME + 1, 3 * FRAME})
    void framesOpenInAnyOrder(int length) {
        byte[] plain = new byte[length];
        new Random(length).nextBytes(plain);
        Sealer sealer = new Sealer(key, blob, length);
        List<byte[]> frames = new ArrayList<>();
        for (int offset = 0; offset < length; offset += FRAME) {
            frames.add(Arrays.copyOfRange(plain, offset, offset + Sealer.SEALED_FRAME_BYTES));
            sealer.seal(frames.size() - 1, frames.getLast());
        }

        assertThat(Sealer.sealedLength(length)).isEqualTo(length + frames.size() * Sealer.TAG_BYTES);
        Sealer opener = new Sealer(key, blob, length);
        for (int frame = frames.size() - 1; frame >= 0; frame--) {
            assertThat(Arrays.copyOf(opened, opener.open(frame, frames.get(frame), opened)))
                    .isEqualTo(Arrays.copyOfRange(plain, frame * FRAME, Math.min(length, (frame + 1) * FRAME)));
        }
    }

    @Test
    void aFrameOpensOnlyInItsOwnPlace() {
        byte[] sealed = new byte[Sealer.SEALED_FRAME_BYTES];
        Sealer sealer = new Sealer(key, blob, 2 * FRAME);
        sealer.seal(0, sealed);

        assertThatThrownBy(() -> sealer.open(1, sealed, opened)).isInstanceOf(BadSealException.class);
        for (Sealer other : List.of(new Sealer(key, blob, FRAME), new Sealer(key, Id.random(), 2 * FRAME),
                new Sealer(Key.random(1), blob, 2 * FRAME))) {
            assertThatThrownBy(() -> other.open(0, sealed, opened)).isInstanceOf(BadSealException.class);
        }
        assertThat(sealer.open(0, sealed, opened)).isEqualTo(FRAME);
        sealed[100] ^= 1;
        assertThatThrownBy(() -> sealer.open(0, sealed, opened)).isInstanceOf(BadSealException.class);
    }

    @Test
    void aNonceIsNeverUsedTwice() {
        byte[] buffer = new byte[Sealer.SEALED_FRAME_BYTES];
        Sealer sealer = new Sealer(key, blob, 2 * FRAME);
        sealer.seal(0, buffer);
        sealer.seal(1, buffer);

        assertThatThrownBy(() -> sealer.seal(0, buffer)).hasMessageContaining("already sealed");
        assertThat(Sealer.sealInline(key, buffer, 8)).isNotEqualTo(Sealer.sealInline(key, buffer, 8));
    }

    @Test
    void threadsShareKeysAndCiphers() {
        IntStream.range(0, 4097).parallel().forEach(length -> {
            byte[] plain = new byte[4096];
            new Random(length).nextBytes(plain);
            assertThat(Sealer.openInline(key, Sealer.sealInline(key, plain, length)))
                    .isEqualTo(Arrays.copyOf(plain, length));
        });
    }
}
