package io.skerry.server.namespace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.skerry.api.UploadInfo;
import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Id;
import io.skerry.server.kv.Cursor;
import io.skerry.server.kv.Rows;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Walks unfinished uploads by key, then by age. */
final class UploadWalk implements Walk<UploadInfo> {
    private final BucketView view;
    private final byte[] until;
    private final @Nullable Id afterUpload;
    private @Nullable Cursor cursor;
    private @Nullable UploadRow current;

    UploadWalk(BucketView view, byte[] prefix, @Nullable Id afterUpload) {
        this.view = view;
        this.until = Rows.endOf(view.keys.uploads(prefix));
        this.afterUpload = afterUpload;
    }

    @Override
    public void seek(byte[] key) {
        open(view.keys.uploads(key));
    }

    @Override
    public void seekAfter(byte[] key) {
        open(Bytes.successor(view.keys.upload(key, afterUpload == null ? -1 : afterUpload.low())));
    }

    @Override
    public boolean next() {
        current = cursor != null && cursor.next() ? UploadRow.read(new Decoder(cursor.value())) : null;
        return current != null;
    }

    @Override
    public byte[] key() {
        return requireNonNull(current).key().getBytes(UTF_8);
    }

    @Override
    public UploadInfo entry() {
        return requireNonNull(current).info();
    }

    @Override
    public void close() {
        if (cursor != null) {
            cursor.close();
            cursor = null;
        }
    }

    private void open(byte[] from) {
        close();
        if (Arrays.compareUnsigned(from, until) < 0) {
            cursor = view.rows.scan(from, until);
        }
    }
}
