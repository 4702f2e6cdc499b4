package io.skerry.server.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.time.DateTimeException;
import java.time.Instant;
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

    /** A constant that was stored by name. */
    public <E extends Enum<E>> E named(Class<E> type) {
        String name = text();
        try {
            return Enum.valueOf(type, name);
        } catch (IllegalArgumentException _) {
            throw unknown(type, name.replaceAll("\\W", "?"));
        }
    }

    /** A constant that was stored as its position, in one byte. */
    public <E extends Enum<E>> E among(E[] constants) {
        int position = tag();
        if (position >= constants.length) {
            throw unknown(constants[0].getDeclaringClass(), Integer.toString(position));
        }
        return constants[position];
    }

    /** Seconds since 1970, and nanoseconds. */
    public Instant time() {
        try {
            return Instant.ofEpochSecond(number(), count());
        } catch (DateTimeException | ArithmeticException _) {
            throw new FormatException("A stored time is out of range");
        }
    }

    /** How many items follow, of a byte or more each, so that room may be made for them. */
    public int size() {
        int size = count();
        if (size > buffer.length - position) {
            throw endsEarly();
        }
        return size;
    }

    public <T> List<T> list(Function<Decoder, T> reader) {
        int size = size();
        List<T> items = new ArrayList<>(size);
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
            throw endsEarly();
        }
        position += length;
        return position - length;
    }

    private static FormatException endsEarly() {
        return new FormatException("A stored value ends early");
    }

    private static FormatException unknown(Class<?> type, String value) {
        return new FormatException("A stored " + type.getSimpleName() + " is " + value
                + ", which this build does not know: run a newer Skerry");
    }
}
