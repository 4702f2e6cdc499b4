package io.skerry.system.fuzz;

import io.skerry.api.StoreException;
import io.skerry.client.wire.Codec;
import io.skerry.client.wire.In;
import io.skerry.client.wire.Operation;
import io.skerry.client.wire.Out;
import io.skerry.client.wire.WireException;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.HashSet;
import java.util.Set;

/** Every codec of the native protocol that is a constant, and the answer of every operation. */
public final class WireCodecFuzz extends CodecFuzz {
    public WireCodecFuzz() throws IOException, ReflectiveOperationException {
        Set<Codec<?>> seen = new HashSet<>();
        for (String name : Classes.in(Codec.class.getPackageName()).keySet()) {
            for (Field field : Class.forName(name).getDeclaredFields()) {
                if (Modifier.isStatic(field.getModifiers())
                        && (field.getType() == Codec.class || field.getType() == Operation.class)) {
                    field.setAccessible(true);
                    Codec<?> codec = field.get(null) instanceof Operation<?> call
                            ? call.result()
                            : (Codec<?>) field.get(null);
                    if (seen.add(codec)) {
                        add(field, codec);
                    }
                }
            }
        }
    }

    @SuppressWarnings("unchecked") // It is given only what it has read, and samples of its type.
    private <T> void add(Field field, Codec<T> codec) {
        add(field.getName(), Values.of(Values.argumentOf(field)), bytes -> codec.readAll(new In(bytes, bytes.length)),
                value -> new Out().write(codec, (T) value).toBytes());
    }

    /** A value that is well-formed and out of its range is refused like a call. */
    @Override
    boolean isRefusal(RuntimeException thrown) {
        return thrown instanceof WireException || thrown instanceof StoreException;
    }
}
