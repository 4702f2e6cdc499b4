package io.skerry.client.wire;

import io.netty.buffer.ByteBuf;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** How one type crosses the wire. */
public final class Codec<T> {
    private final BiConsumer<T, ByteBuf> writer;
    private final Function<ByteBuf, T> reader;

    Codec(BiConsumer<T, ByteBuf> writer, Function<ByteBuf, T> reader) {
        this.writer = writer;
        this.reader = reader;
    }

    void write(T value, ByteBuf out) {
        writer.accept(value, out);
    }

    T read(ByteBuf in) {
        try {
            return reader.apply(in);
        } catch (IndexOutOfBoundsException e) {
            throw new WireException("a message ends early");
        }
    }

    /** Reads a value that must be the last of its message. */
    T readAll(ByteBuf in) {
        T value = read(in);
        if (in.isReadable()) {
            throw new WireException("a message goes on past its end");
        }
        return value;
    }

    void writeOptional(@Nullable T value, ByteBuf out) {
        out.writeBoolean(value != null);
        if (value != null) {
            write(value, out);
        }
    }

    @Nullable
    T readOptional(ByteBuf in) {
        return in.readBoolean() ? read(in) : null;
    }

    Codec<List<T>> list() {
        return new Codec<>((items, out) -> {
            out.writeInt(items.size());
            items.forEach(item -> write(item, out));
        }, in -> {
            List<T> items = new ArrayList<>();
            for (int left = readCount(in); left > 0; left--) {
                items.add(read(in));
            }
            return List.copyOf(items);
        });
    }

    /** Reads a length or count. It is checked against the bytes that arrived, so it cannot cause a large allocation. */
    static int readCount(ByteBuf in) {
        long count = in.readUnsignedInt();
        if (count > in.readableBytes()) {
            throw new WireException("a count of " + count + " is more than its message holds");
        }
        return (int) count;
    }
}
