package io.skerry.system.fault;

import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.server.kv.Cursor;
import io.skerry.server.kv.Database;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.stream.IntStream;

/** RocksDB's cache outlives a node in this process, and would hide what has happened to its tables. This empties it. */
final class CacheRinse implements AutoCloseable {
    /** Together more than the cache holds. They are zeros, and take next to nothing on disk. */
    private static final int ROWS = 1280;
    private static final int ROW_BYTES = 256 << 10;

    private final Database zeros;

    CacheRinse(Path dir) throws IOException {
        zeros = Database.open(dir);
        byte[] row = new byte[ROW_BYTES];
        IntStream.range(0, ROWS).forEach(number -> zeros.write(batch -> batch.put(key(number), row)));
        zeros.flush();
    }

    /** Each row twice, since the cache keeps longer what has been asked for again. */
    void run() {
        for (int read = 0; read < 2 * ROWS; read++) {
            try (Cursor row = zeros.scan(key(read / 2), key(ROWS))) {
                assertThat(row.next()).isTrue();
            }
        }
    }

    @Override
    public void close() {
        zeros.close();
    }

    private static byte[] key(int number) {
        return ByteBuffer.allocate(Integer.BYTES).putInt(number).array();
    }
}
