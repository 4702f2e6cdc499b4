package io.skerry.benchmarks.driver;

import io.skerry.api.BodyOptions;
import io.skerry.api.Expected;
import io.skerry.api.ObjectInfo;
import io.skerry.api.ObjectMetadata;
import io.skerry.api.ObjectReader;
import io.skerry.api.ObjectStore;
import io.skerry.api.Precondition;
import io.skerry.api.Store;
import io.skerry.api.Writer;
import io.skerry.benchmarks.load.Client;
import io.skerry.benchmarks.load.Payload;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;

/** Uses a {@link Store}, in this process or over the native protocol. It asks for no MD5, which only S3 needs. */
public final class StoreClient implements Client {
    private static final int PIECE_BYTES = 64 << 10;

    private final ObjectStore objects;
    private final String bucket;
    private final ByteBuffer piece = ByteBuffer.allocate(PIECE_BYTES);

    public StoreClient(Store store, String bucket) {
        this.objects = store.objects();
        this.bucket = bucket;
    }

    @Override
    public void put(Payload payload) {
        try (Writer<ObjectInfo> writer = objects.put(bucket, payload.name(), ObjectMetadata.EMPTY, Precondition.NONE,
                new BodyOptions(payload.size(), false, null))) {
            for (int offset = 0; offset < payload.size(); offset += PIECE_BYTES) {
                payload.fill(offset, Math.min(PIECE_BYTES, payload.size() - offset), piece.clear());
                writer.write(piece.flip());
            }
            writer.commit(Expected.NOTHING);
        }
    }

    @Override
    public void get(Payload payload) throws IOException {
        try (ObjectReader reader = objects.open(bucket, payload.name())) {
            Checker checker = new Checker(payload);
            reader.transferTo(0, reader.info().size(), checker);
            payload.checkSize(checker.offset);
        }
    }

    private static final class Checker extends OutputStream {
        private final Payload payload;
        int offset;

        Checker(Payload payload) {
            this.payload = payload;
        }

        @Override
        public void write(byte[] bytes, int from, int length) throws IOException {
            payload.check(offset, length, ByteBuffer.wrap(bytes, from, length));
            offset += length;
        }

        @Override
        public void write(int value) throws IOException {
            write(new byte[]{(byte) value}, 0, 1);
        }
    }
}
