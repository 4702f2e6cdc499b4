package io.skerry.benchmarks.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.zip.DeflaterOutputStream;
import org.junit.jupiter.api.Test;

class PayloadTest {
    private static final Payload PAYLOAD = new Payload(7, 4096 + 21);

    @Test
    void noticesAnyWrongByteHoweverTheObjectIsCut() throws IOException {
        byte[] bytes = bytesOf(PAYLOAD);
        checkInPieces(PAYLOAD, bytes);
        for (int at = 0; at < bytes.length; at++) {
            byte[] wrong = bytes.clone();
            wrong[at] ^= (byte) (1 << (at % Byte.SIZE));
            assertThatThrownBy(() -> checkInPieces(PAYLOAD, wrong)).hasMessageContaining("wrong byte");
        }
    }

    @Test
    void noticesBytesPastTheEnd() {
        assertThatThrownBy(() -> checkInPieces(PAYLOAD, bytesOf(new Payload(PAYLOAD.id(), PAYLOAD.size() + 1))))
                .hasMessageContaining("longer");
    }

    @Test
    void objectsDoNotCompressEvenTogether() throws IOException {
        ByteArrayOutputStream compressed = new ByteArrayOutputStream();
        try (OutputStream out = new DeflaterOutputStream(compressed)) {
            for (int id = 0; id < 8; id++) {
                out.write(bytesOf(new Payload(id, 16_384)));
            }
        }

        assertThat(compressed.size()).isGreaterThanOrEqualTo(8 * 16_384);
    }

    private static byte[] bytesOf(Payload payload) {
        ByteBuffer bytes = ByteBuffer.allocate(payload.size());
        payload.fill(0, 3, bytes);
        payload.fill(3, payload.size() - 3, bytes);
        return bytes.array();
    }

    private static void checkInPieces(Payload payload, byte[] bytes) throws IOException {
        ByteBuffer source = ByteBuffer.wrap(bytes);
        while (source.hasRemaining()) {
            payload.check(source.position(), Math.min(1501, source.remaining()), source);
        }
    }
}
