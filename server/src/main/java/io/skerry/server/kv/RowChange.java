package io.skerry.server.kv;

import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A row's value on its way to another copy of the rows.
 *
 * @param value null if there is no such row
 */
@SuppressWarnings("ArrayRecordComponent")
public record RowChange(byte[] key, byte @Nullable [] value) {
    public void applyTo(BiConsumer<byte[], byte[]> put, Consumer<byte[]> delete) {
        if (value == null) {
            delete.accept(key);
        } else {
            put.accept(key, value);
        }
    }

    public int bytes() {
        return key.length + (value == null ? 0 : value.length);
    }

    public void write(Encoder out) {
        out.bytes(key).optional(value, (bytes, to) -> to.bytes(bytes));
    }

    public static RowChange read(Decoder in) {
        return new RowChange(in.bytes(), in.flag() ? in.bytes() : null);
    }
}
