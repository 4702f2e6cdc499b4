package io.skerry.system.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.skerry.api.StoreException;
import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import io.skerry.server.codec.FormatException;
import io.skerry.server.namespace.Lookup;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The server's commands, look-ups, answers and rows: every static method that reads a value from a {@link Decoder}, or
 * is named {@code decode} and reads one from bytes. Its writer is the method of its class that does the opposite.
 */
public final class RowCodecFuzz extends CodecFuzz {
    public RowCodecFuzz() throws IOException, ClassNotFoundException {
        for (Map.Entry<String, Path> file : Classes.in("io.skerry.server").entrySet()) {
            // Loading a class has it instrumented, which is slow.
            if (Files.readString(file.getValue(), ISO_8859_1).contains("codec/Decoder")
                    && !file.getValue().toString().contains("/test-classes/") && !file.getKey().contains(".codec.")) {
                addReadersOf(Class.forName(file.getKey(), false, getClass().getClassLoader()));
            }
        }
        for (Object each : Values.of(Lookup.class)) {
            addAnswerOf((Lookup<?>) each);
        }
    }

    /** A node that does not know a look-up refuses it like a call. */
    @Override
    boolean isRefusal(RuntimeException thrown) {
        return thrown instanceof FormatException || (thrown instanceof StoreException refused
                && refused.getMessage().startsWith("A node does not know"));
    }

    private void addReadersOf(Class<?> owner) {
        List<Method> methods = Stream.of(owner.getDeclaredMethods()).filter(method -> !method.isSynthetic())
                .sorted(Comparator.comparing(Method::toString)).toList();
        methods.forEach(method -> method.setAccessible(true));
        for (Method reader : methods) {
            boolean ofBytes = reader.getName().equals("decode") && takes(reader, byte[].class);
            if (Modifier.isStatic(reader.getModifiers()) && (ofBytes || takes(reader, Decoder.class))) {
                Function<Object, byte[]> writer = methods.stream().map(method -> asWriter(method, reader, ofBytes))
                        .filter(Objects::nonNull).findFirst().orElse(null);
                add(owner.getSimpleName() + "." + reader.getName(),
                        writer == null ? List.of() : Values.of(reader.getGenericReturnType()),
                        bytes -> call(reader, null, new Object[]{ofBytes ? bytes : new Decoder(bytes)}), writer);
            }
        }
    }

    private <T> void addAnswerOf(Lookup<T> lookup) {
        Method reader = Stream.of(lookup.getClass().getMethods())
                .filter(method -> method.getName().equals("readAnswer") && !method.isBridge()).findAny().orElseThrow();
        @SuppressWarnings("unchecked") // It is given only what it has read, and samples of its type.
        Function<Object, byte[]> writer = answer -> new Encoder().with((T) answer, lookup::writeAnswer).toBytes();
        add(lookup.getClass().getSimpleName() + ".readAnswer", Values.of(reader.getGenericReturnType()),
                bytes -> lookup.readAnswer(new Decoder(bytes)), writer);
    }

    /** Null unless the method writes what the reader reads. */
    private static Function<Object, byte[]> asWriter(Method method, Method reader, boolean ofBytes) {
        Class<?> type = reader.getReturnType();
        boolean isOwn = !Modifier.isStatic(method.getModifiers()) && method.getDeclaringClass() == type;
        if (!method.getName().equals(reader.getName().replace("read", "write").replace("decode", "encode"))) {
            return null;
        } else if (isOwn && ofBytes && takes(method)) {
            return value -> (byte[]) call(method, value);
        } else if (isOwn ? !takes(method, Encoder.class) : !takes(method, type, Encoder.class)) {
            return null;
        }
        return value -> {
            Encoder out = new Encoder();
            var _ = isOwn ? call(method, value, out) : call(method, null, value, out);
            return out.toBytes();
        };
    }

    private static boolean takes(Method method, Class<?>... parameters) {
        return Arrays.equals(method.getParameterTypes(), parameters);
    }

    private static Object call(Method method, Object receiver, Object... arguments) {
        try {
            return method.invoke(receiver, arguments);
        } catch (ReflectiveOperationException e) {
            throw e.getCause() instanceof RuntimeException thrown
                    ? thrown
                    : new IllegalStateException(method.toString(), e);
        }
    }
}
