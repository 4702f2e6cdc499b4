package io.skerry.cli.bench;

import io.skerry.api.Writer;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.concurrent.ThreadLocalRandom;

/** Bodies that differ from each other and do not compress, and that can be checked without being kept. */
final class Payloads {
    /** A prime, so that no size or step of the store's lines up with it. */
    private static final int PERIOD_BYTES = 1_048_573;

    /** The same noise twice, so that a whole period can start anywhere. */
    private final byte[] noise = new byte[2 * PERIOD_BYTES];

    Payloads() {
        new SplittableRandom().nextBytes(noise);
        System.arraycopy(noise, 0, noise, PERIOD_BYTES, PERIOD_BYTES);
    }

    /** Stands for a new body. */
    int draw() {
        return ThreadLocalRandom.current().nextInt(PERIOD_BYTES);
    }

    void write(int body, long size, Writer<?> writer) {
        for (long left = size; left > 0; left -= PERIOD_BYTES) {
            writer.write(ByteBuffer.wrap(noise, body, (int) Math.min(left, PERIOD_BYTES)));
        }
    }

    Check check(int body) {
        return new Check(body);
    }

    /** Compares what it is given with a body. */
    final class Check extends OutputStream {
        private final int body;
        private long position;
        private boolean differs;

        private Check(int body) {
            this.body = body;
        }

        boolean sawWhole(long size) {
            return !differs && position == size;
        }

        @Override
        public void write(int value) {
            write(new byte[]{(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) {
            for (int done = 0; done < length; done += PERIOD_BYTES) {
                int start = (int) ((body + position + done) % PERIOD_BYTES);
                int count = Math.min(length - done, PERIOD_BYTES);
                differs |= !Arrays.equals(bytes, offset + done, offset + done + count, noise, start, start + count);
            }
            position += length;
        }
    }
}
