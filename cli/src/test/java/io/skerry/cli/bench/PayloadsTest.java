package io.skerry.cli.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.Expected;
import io.skerry.api.Writer;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class PayloadsTest {
    private static final int SIZE = 3 << 20;

    private final Payloads payloads = new Payloads();

    @Test
    void aCheckPassesOnlyTheWholeBodyThatWasWritten() {
        byte[] body = written(7);

        assertThat(passes(7, body)).isTrue();
        assertThat(passes(8, body)).isFalse();
        assertThat(passes(7, Arrays.copyOf(body, SIZE - 1))).isFalse();
        body[SIZE - 1] ^= 1;
        assertThat(passes(7, body)).isFalse();
    }

    private boolean passes(int body, byte[] bytes) {
        Payloads.Check check = payloads.check(body);
        check.write(bytes[0]);
        check.write(bytes, 1, bytes.length - 1);
        return check.sawWhole(SIZE);
    }

    private byte[] written(int body) {
        ByteBuffer all = ByteBuffer.allocate(SIZE);
        payloads.write(body, SIZE, new Writer<Void>() {
            @Override
            public void write(ByteBuffer bytes) {
                all.put(bytes);
            }

            @Override
            public Void commit(Expected expected) {
                throw new UnsupportedOperationException();
            }

            @Override
            public void close() {}
        });
        return all.array();
    }
}
