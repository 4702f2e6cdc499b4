package io.skerry.system.formats;

import io.skerry.api.StoreException;
import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Id;
import io.skerry.server.namespace.BucketRow;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Takes values apart by reflection, so that what is said of them owes nothing to their codecs. */
final class Values {
    static final HexFormat HEX = HexFormat.of();
    private static final int SHOWN_BYTES = 32;

    private Values() {}

    /** One line with every field in the order of its declaration, but for those with the given names. */
    static String describe(Object value, Set<String> ignored) {
        return switch (value) {
            case null -> "-";
            case String text -> '"' + text.replaceAll("\\s", " ") + '"';
            case byte[] bytes -> bytes.length <= SHOWN_BYTES ? "x" + HEX.formatHex(bytes) : bytes.length + " bytes";
            case Id id -> "#" + id.toString().replaceAll("0{4,}", ":");
            case Optional<?> optional -> describe(optional.orElse(null), ignored);
            case List<?> list -> join("[", list.stream().map(item -> describe(item, ignored)), "]");
            case Map<?, ?> map -> join("{", map.entrySet().stream()
                    .map(each -> describe(each.getKey(), ignored) + "=" + describe(each.getValue(), ignored)).sorted(),
                    "}");
            case StoreException refusal -> "!" + refusal.refusal();
            case Record _,BucketRow _ -> join(formOf(value.getClass()) + "(",
                    fieldsOf(value.getClass()).stream().filter(field -> !ignored.contains(field.getName()))
                            .map(field -> describe(valueOf(field, value), ignored)),
                    ")");
            default -> value.toString();
        };
    }

    static String describe(Object value) {
        return describe(value, Set.of());
    }

    /** The records that implement a sealed interface. */
    static List<Class<?>> formsOf(Class<?> type) {
        return type.isSealed()
                ? Stream.of(type.getPermittedSubclasses()).flatMap(each -> formsOf(each).stream()).toList()
                : List.of(type);
    }

    /** A class's constants of one type, by name. */
    static <T> Map<String, T> constantsOf(Class<?> holder, Class<T> type) {
        return Stream.of(holder.getDeclaredFields()).filter(field -> field.getType() == type)
                .collect(Collectors.toMap(Field::getName, field -> type.cast(valueOf(field, null))));
    }

    static List<Field> fieldsOf(Class<?> type) {
        return Stream.of(type.getDeclaredFields()).filter(field -> !Modifier.isStatic(field.getModifiers())).toList();
    }

    /** Calls a decoder that is private to its package. */
    static Object decode(String codec, Decoder in) throws ReflectiveOperationException {
        Method read = Class.forName("io.skerry.server.namespace." + codec).getDeclaredMethod("read", Decoder.class);
        read.setAccessible(true);
        return read.invoke(null, in);
    }

    private static String formOf(Class<?> type) {
        return Stream.of(type.getInterfaces()).anyMatch(Class::isSealed) ? type.getSimpleName() : "";
    }

    private static Object valueOf(Field field, Object holder) {
        try {
            field.setAccessible(true);
            return field.get(holder);
        } catch (IllegalAccessException e) {
            throw new LinkageError(field.toString(), e);
        }
    }

    private static String join(String open, Stream<String> items, String close) {
        return items.collect(Collectors.joining(" ", open, close));
    }
}
