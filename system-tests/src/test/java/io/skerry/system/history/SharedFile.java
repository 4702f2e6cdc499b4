package io.skerry.system.history;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** A file at the top of a bucket that all clients write in place. Each block starts with the value that it holds. */
record SharedFile(String bucket, String name, int blockBytes) {
    static final int BLOCKS = 4;
    private static final int DIGITS = 9;

    int size() {
        return BLOCKS * blockBytes;
    }

    byte[] block(int number, int value) {
        return ByteBuffer.wrap(Text.of(this + "/" + number + "/" + value, blockBytes))
                .put("%09d".formatted(value).getBytes(UTF_8)).array();
    }

    /** With 0 in each block. */
    byte[] fresh() {
        ByteBuffer all = ByteBuffer.allocate(size());
        IntStream.range(0, BLOCKS).forEach(number -> all.put(block(number, 0)));
        return all.array();
    }

    Answer valuesIn(byte[] bytes) {
        assertThat(bytes.length).as("the size of %s", this).isEqualTo(size());
        Map<String, Integer> values = new TreeMap<>();
        for (int number = 0; number < BLOCKS; number++) {
            byte[] block = Arrays.copyOfRange(bytes, number * blockBytes, (number + 1) * blockBytes);
            int value = Integer.parseInt(new String(block, 0, DIGITS, UTF_8));
            assertThat(Arrays.mismatch(block, block(number, value)))
                    .as("the first wrong byte of value %d in block %d", value, number).isEqualTo(-1);
            values.put(String.valueOf(number), value);
        }
        return Answer.showing(values);
    }

    @Override
    public String toString() {
        return bucket + "/" + name;
    }
}
