package io.skerry.system.formats;

import io.skerry.api.Checksum;
import io.skerry.api.ChecksumAlgorithm;
import io.skerry.api.Page;
import io.skerry.api.Protection;
import io.skerry.api.file.Subnet;
import io.skerry.server.codec.Id;
import io.skerry.server.namespace.SavedRow;
import io.skerry.server.namespace.Urgency;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Makes up values of any type. Neighbouring fields differ, and each choice takes its options in turn. */
final class Samples {
    private final Map<Class<?>, Integer> turns = new HashMap<>();
    private int count;
    private boolean sparse;

    /** @param withoutOptionals whether all that may be null is */
    Object of(Type type, boolean withoutOptionals) throws ReflectiveOperationException {
        sparse = withoutOptionals;
        count = 0;
        return make(type);
    }

    private Object make(Type type) throws ReflectiveOperationException {
        if (type instanceof ParameterizedType generic) {
            Type[] arguments = generic.getActualTypeArguments();
            return switch (((Class<?>) generic.getRawType()).getSimpleName()) {
                case "List" -> List.of(make(arguments[0]));
                case "Map" -> Map.of(make(arguments[0]), make(arguments[1]));
                case "NavigableMap" -> new TreeMap<>(Map.of(make(arguments[0]), make(arguments[1])));
                case "Optional" -> sparse ? Optional.empty() : Optional.of(make(arguments[0]));
                case "Page" -> new Page<>(List.of(make(arguments[0])), List.of("prefix/"), sparse ? null : "next");
                default -> throw new IllegalArgumentException("No sample of " + type);
            };
        }
        Class<?> plain = (Class<?>) type;
        int next = ++count;
        return switch (plain.getSimpleName()) {
            case "boolean", "Boolean" -> turnOf(plain, 2) == 0;
            case "int", "Integer" -> next;
            case "long", "Long" -> sparse ? next : 10_000_000_000L + next;
            case "String" -> "t" + next;
            case "byte[]" -> new byte[]{(byte) next, -1};
            case "Id" -> new Id(next, next + 1);
            case "Instant" -> Instant.ofEpochSecond(next, 1_000_000);
            case "Duration" -> Duration.ofMillis(next);
            case "Protection" -> Protection.coded(4, 2);
            case "Subnet" -> Subnet.parse(sparse ? "192.0.2.0/24" : "2001:db8::/32");
            case "Urgency" -> Urgency.of(next % 3);
            case "Checksum" -> checksum((ChecksumAlgorithm) make(ChecksumAlgorithm.class), next);
            case "BucketRow" -> fill(plain);
            case "SavedRow" -> new SavedRow(new byte[]{'n', (byte) next}, new byte[]{-1});
            default -> plain.isEnum()
                    ? plain.getEnumConstants()[turnOf(plain, plain.getEnumConstants().length)]
                    : construct(Values.formsOf(plain).get(turnOf(plain, Values.formsOf(plain).size())));
        };
    }

    private static Checksum checksum(ChecksumAlgorithm algorithm, int parts) {
        return new Checksum(algorithm, Base64.getEncoder().encodeToString(algorithm.newDigest().digest()), parts);
    }

    private Object construct(Class<?> record) throws ReflectiveOperationException {
        List<Field> fields = Values.fieldsOf(record);
        List<Object> arguments = new ArrayList<>();
        for (Field field : fields) {
            arguments.add(valueFor(field));
        }
        Constructor<?> constructor = record
                .getDeclaredConstructor(fields.stream().map(Field::getType).toArray(Class<?>[]::new));
        constructor.setAccessible(true);
        return constructor.newInstance(arguments.toArray());
    }

    private Object fill(Class<?> mutable) throws ReflectiveOperationException {
        Constructor<?> constructor = mutable.getDeclaredConstructor();
        constructor.setAccessible(true);
        Object value = constructor.newInstance();
        for (Field field : Values.fieldsOf(mutable)) {
            field.setAccessible(true);
            field.set(value, valueFor(field));
        }
        return value;
    }

    private Object valueFor(Field field) throws ReflectiveOperationException {
        return sparse && field.getAnnotatedType().isAnnotationPresent(Nullable.class)
                ? null
                : make(field.getGenericType());
    }

    private int turnOf(Class<?> choice, int options) {
        return (turns.merge(choice, 1, Integer::sum) - 1) % options;
    }
}
