package io.skerry.s3.protocol;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A request's parameters, decoded and in the order sent. One without a value has the empty one. */
public record Query(List<Parameter> parameters) {
    private static final Query EMPTY = new Query(List.of());

    public record Parameter(String name, String value) {}

    public static Query parse(String raw) {
        if (raw.isEmpty()) {
            return EMPTY;
        }
        List<Parameter> parameters = new ArrayList<>();
        for (String pair : Text.split(raw, '&')) {
            int equals = pair.indexOf('=');
            if (equals >= 0) {
                parameters.add(new Parameter(Uris.decodeParameter(pair.substring(0, equals)),
                        Uris.decodeParameter(pair.substring(equals + 1))));
            } else if (!pair.isEmpty()) {
                parameters.add(new Parameter(Uris.decodeParameter(pair), ""));
            }
        }
        return new Query(parameters);
    }

    public @Nullable String get(String name) {
        for (Parameter parameter : parameters) {
            if (parameter.name().equals(name)) {
                return parameter.value();
            }
        }
        return null;
    }

    public String getOrEmpty(String name) {
        return Objects.requireNonNullElse(get(name), "");
    }

    public boolean has(String name) {
        return get(name) != null;
    }

    /** A number that is 0 or more, or {@code absent}. */
    public int count(String name, int absent) {
        String text = getOrEmpty(name);
        return text.isEmpty() ? absent : (int) Math.min(Text.natural(name, text), Integer.MAX_VALUE);
    }
}
