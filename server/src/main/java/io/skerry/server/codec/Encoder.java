package io.skerry.server.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collection;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Builds a key, row or command. {@link Decoder} reads what this writes. */
public final class Encoder {
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    private byte[] buffer;
    private int length;

    public Encoder() {
        this(128);
    }

    public Encoder(int expectedBytes) {
        buffer = new byte[expectedBytes];
    }

    /** One byte. */
    public Encoder tag(int value) {
        reserve(1);
        buffer[length++] = (byte) value;
        return this;
    }

    public Encoder flag(boolean value) {
        return tag(value ? 1 : 0);
    }

    /** Eight bytes, big-endian, so that keys sort by their number. */
    public Encoder fixed(long value) {
        reserve(Long.BYTES);
        LONGS.set(buffer, length, value);
        length += Long.BYTES;
        return this;
    }

    /** Unsigned LEB128: short for small values. */
    public Encoder number(long value) {
        long rest = value;
        for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
            tag((int) rest | 0x80);
        }
        return tag((int) rest);
    }

    public Encoder id(Id id) {
        return fixed(id.high()).fixed(id.low());
    }

    /** Bytes whose length the reader knows, or that end the whole. */
    public Encoder raw(byte[] bytes) {
        reserve(bytes.length);
        System.arraycopy(bytes, 0, buffer, length, bytes.length);
        length += bytes.length;
        return this;
    }

    /** Bytes behind their length. */
    public Encoder bytes(byte[] bytes) {
        return number(bytes.length).raw(bytes);
    }

    public Encoder text(String text) {
        return bytes(text.getBytes(UTF_8));
    }

    /** A constant by its name, which must then never change. */
    public Encoder named(Enum<?> constant) {
        return text(constant.name());
    }

    /** A constant by its position, in one byte. Only for enums that keep their order. */
    @SuppressWarnings("EnumOrdinal")
    public Encoder position(Enum<?> constant) {
        return tag(constant.ordinal());
    }

    /** Seconds since 1970, and nanoseconds. */
    public Encoder time(Instant time) {
        return number(time.getEpochSecond()).number(time.getNano());
    }

    public Encoder texts(Collection<String> texts) {
        return list(texts, (text, out) -> out.text(text));
    }

    public Encoder ids(Collection<Id> ids) {
        return list(ids, (id, out) -> out.id(id));
    }

    public Encoder optionalText(@Nullable String text) {
        return optional(text, (given, out) -> out.text(given));
    }

    public <T> Encoder list(Collection<T> items, BiConsumer<T, Encoder> writer) {
        number(items.size());
        for (T item : items) {
            writer.accept(item, this);
        }
        return this;
    }

    public <T> Encoder optional(@Nullable T item, BiConsumer<T, Encoder> writer) {
        flag(item != null);
        if (item != null) {
            writer.accept(item, this);
        }
        return this;
    }

    public <T> Encoder with(T item, BiConsumer<T, Encoder> writer) {
        writer.accept(item, this);
        return this;
    }

    /** The result. The encoder must not be used afterwards. */
    public byte[] toBytes() {
        return length == buffer.length ? buffer : Arrays.copyOf(buffer, length);
    }

    private void reserve(int more) {
        if (length + more > buffer.length) {
            buffer = Arrays.copyOf(buffer, Math.max(length + more, 2 * buffer.length));
        }
    }
}
