package io.skerry.system.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Map.entry;

import io.skerry.api.BucketOption;
import io.skerry.api.Checksum;
import io.skerry.api.ChecksumAlgorithm;
import io.skerry.api.Deleted;
import io.skerry.api.DeletionOutcome;
import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.api.file.Subnet;
import io.skerry.api.setting.CustomerKey;
import io.skerry.client.wire.Fate;
import io.skerry.client.wire.OptionValue;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes and compares values of whatever types the codecs carry, so that a new codec needs no code here. */
final class Values {
    /** Types that cannot be made of any parts. */
    private static final Map<Class<?>, List<?>> GIVEN = Map.ofEntries(entry(String.class, List.of("a")),
            entry(long.class, List.of(2L)), entry(Long.class, List.of(2L)), entry(int.class, List.of(1)),
            entry(Integer.class, List.of(1)), entry(boolean.class, List.of(true)), entry(Boolean.class, List.of(true)),
            entry(double.class, List.of(0.5)), entry(byte[].class, List.of("a byte and a seal".getBytes(UTF_8))),
            entry(Instant.class, List.of(Instant.ofEpochSecond(5, 6))),
            entry(Duration.class, List.of(Duration.ofSeconds(7))),
            entry(Checksum.class, List.of(Checksum.of(ChecksumAlgorithm.CRC32, new byte[4]))),
            entry(Subnet.class, List.of(Subnet.parse("10.0.0.0/8"))),
            entry(CustomerKey.class, List.of(new CustomerKey(new byte[CustomerKey.BYTES]))),
            entry(StoreException.class, List.of(new StoreException(Refusal.LOCKED, "a"))),
            entry(BucketOption.class, BucketOption.ALL),
            entry(Fate.class, List.of(new Fate(Fate.Kind.DONE, new Deleted("a", true)))),
            entry(DeletionOutcome.class, List.of(new DeletionOutcome(new Deleted("a", true), null))),
            entry(Object.class, List.of(new Deleted("a", true))));

    private Values() {}

    /** One of each case of a sealed type, and otherwise one value. Nothing in them is null or empty. */
    static List<?> of(Type type) {
        return of(type, Map.of(), List.of());
    }

    /** Whether two values hold the same, be they of classes that do not say so. */
    static boolean same(Object one, Object other) {
        return switch (one) {
            case null -> other == null;
            case byte[] bytes -> other instanceof byte[] theirs && Arrays.equals(bytes, theirs);
            case List<?> list -> other instanceof List<?> theirs && list.size() == theirs.size()
                    && IntStream.range(0, list.size()).allMatch(at -> same(list.get(at), theirs.get(at)));
            case Map<?, ?> map -> other instanceof Map<?, ?> theirs && map.keySet().equals(theirs.keySet())
                    && map.keySet().stream().allMatch(key -> same(map.get(key), theirs.get(key)));
            case Optional<?> maybe ->
                other instanceof Optional<?> theirs && same(maybe.orElse(null), theirs.orElse(null));
            case StoreException refusal ->
                other instanceof StoreException theirs && refusal.refusal() == theirs.refusal()
                        && refusal.getMessage().equals(theirs.getMessage());
            default -> one.equals(other) || (one.getClass().isInstance(other) && !(one instanceof Enum)
                    && one.getClass().getName().startsWith("io.skerry.") && hasSameFields(one, other));
        };
    }

    private static boolean hasSameFields(Object one, Object other) {
        try {
            for (Field field : one.getClass().getDeclaredFields()) {
                field.setAccessible(true);
                if (!Modifier.isStatic(field.getModifiers()) && !same(field.get(one), field.get(other))) {
                    return false;
                }
            }
            return true;
        } catch (IllegalAccessException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }

    private static List<?> of(Type type, Map<Type, Type> variables, List<Class<?>> around) {
        return switch (type) {
            case ParameterizedType generic -> {
                Class<?> raw = (Class<?>) generic.getRawType();
                Map<Type, Type> bound = new HashMap<>();
                for (int at = 0; at < raw.getTypeParameters().length; at++) {
                    Type argument = generic.getActualTypeArguments()[at];
                    bound.put(raw.getTypeParameters()[at], variables.getOrDefault(argument, argument));
                }
                yield ofClass(raw, bound, around);
            }
            case Class<?> plain -> ofClass(plain, Map.of(), around);
            default -> of(variables.getOrDefault(type, Object.class), Map.of(), around);
        };
    }

    private static List<?> ofClass(Class<?> type, Map<Type, Type> variables, List<Class<?>> around) {
        Function<Integer, List<?>> argument = at -> of(type.getTypeParameters()[at], variables, around);
        if (GIVEN.containsKey(type)) {
            return GIVEN.get(type);
        } else if (type.isEnum()) {
            return List.of(type.getEnumConstants()[type.getEnumConstants().length - 1]);
        } else if (type == List.class) {
            return List.of(argument.apply(0));
        } else if (type == Set.class) {
            return List.of(Set.copyOf(argument.apply(0)));
        } else if (type == Optional.class) {
            return List.of(Optional.of(argument.apply(0).getFirst()));
        } else if (type == Map.class) {
            return List.of(Map.of(argument.apply(0).getFirst(), argument.apply(1).getFirst()));
        } else if (type == OptionValue.class) {
            return Stream.of(BucketOption.class.getFields()).filter(field -> field.getType() == BucketOption.class)
                    .map(Values::optionValue).toList();
        }
        List<Class<?>> within = Stream.concat(around.stream(), Stream.of(type)).toList();
        if (type.isSealed()) {
            // A command within a command is of the plainest kind.
            return Stream.of(type.getPermittedSubclasses()).limit(around.stream().anyMatch(type::isAssignableFrom)
                    && around.getLast().isRecord() ? 1 : Long.MAX_VALUE)
                    .flatMap(each -> ofClass(each, Map.of(), within).stream()).toList();
        }
        Constructor<?> maker = Stream.of(type.getDeclaredConstructors())
                .max(Comparator.comparingInt(Constructor::getParameterCount)).orElseThrow();
        Stream<Type> parts = type.isRecord()
                ? Stream.of(type.getRecordComponents()).map(RecordComponent::getGenericType)
                : Stream.of(maker.getGenericParameterTypes());
        try {
            maker.setAccessible(true);
            return List.of(maker.newInstance(parts.map(part -> of(part, variables, within).getLast()).toArray()));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Cannot make a " + type, e);
        }
    }

    @SuppressWarnings("unchecked") // The value is made for the option's own type.
    private static OptionValue<?> optionValue(Field option) {
        try {
            return new OptionValue<>((BucketOption<Object>) option.get(null), of(argumentOf(option)).getFirst());
        } catch (IllegalAccessException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }

    /** As in {@code Codec<T>}. */
    static Type argumentOf(Field field) {
        return ((ParameterizedType) field.getGenericType()).getActualTypeArguments()[0];
    }
}
