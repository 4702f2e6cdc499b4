package io.skerry.server.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads what {@link Encoder} wrote, and throws {@link FormatException} where the bytes cannot be that. */
public final class Decoder {
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    private final byte[] buffer;
    private int position;

    public Decoder(byte[] buffer) {
        this(buffer, 0);
    }

    public Decoder(byte[] buffer, int position) {
        this.buffer = buffer;
        this.position = position;
    }

    public int tag() {
        return Byte.toUnsignedInt(buffer[advance(1)]);
    }

    public boolean flag() {
        return tag() != 0;
    }

    public long fixed() {
        return (long) LONGS.get(buffer, advance(Long.BYTES));
    }

    public long number() {
        long value = 0;
        for (int shift = 0; shift < Long.SIZE; shift += 7) {
            int next = tag();
            value |= (next & 0x7FL) << shift;
            if (next < 0x80) {
                return value;
            }
        }
        throw new FormatException("A stored number is longer than 64 bits");
    }

    /** A number that fits a non-negative int. */
    public int count() {
        long value = number();
        if (value < 0 || value > Integer.MAX_VALUE) {
            throw new FormatException("A stored count is out of range: " + value);
        }
        return (int) value;
    }

    public Id id() {
        return new Id(fixed(), fixed());
    }

    public byte[] raw(int length) {
        int start = advance(length);
        return Arrays.copyOfRange(buffer, start, start + length);
    }

    public byte[] rest() {
        return raw(buffer.length - position);
    }

    public byte[] bytes() {
        return raw(count());
    }

    public String text() {
        int length = count();
        return new String(buffer, advance(length), length, UTF_8);
    }

    public <T> List<T> list(Function<Decoder, T> reader) {
        int size = count();
        List<T> items = new ArrayList<>(Math.min(size, buffer.length - position));
        for (int i = 0; i < size; i++) {
            items.add(reader.apply(this));
        }
        return items;
    }

    public <T> @Nullable T optional(Function<Decoder, T> reader) {
        return flag() ? reader.apply(this) : null;
    }

    /** Reads a version byte, and refuses any that this build does not know. */
    public Decoder version(String format, int supported) {
        FormatException.checkVersion(format, tag(), supported);
        return this;
    }

    private int advance(int length) {
        if (length > buffer.length - position) {
            throw new FormatException("A stored value ends early");
        }
        position += length;
        return position - length;
    }
}
