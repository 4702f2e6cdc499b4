package io.skerry.system.formats;

import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import io.skerry.server.control.ControlCommand;
import io.skerry.server.namespace.Lookup;
import io.skerry.server.namespace.ShardCommand;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.List;
import java.util.stream.Stream;

/** Commands and look-ups as lines: the family, the bytes, those of a look-up's answer, and what they stand for. */
final class Commands {
    static final List<Class<?>> FAMILIES = List.of(ControlCommand.class, ShardCommand.class, Lookup.class);

    private Commands() {}

    @SuppressWarnings("unchecked") // the answer is made from the look-up's own type argument
    static List<String> lineOf(Object value, Samples samples, boolean sparse) throws ReflectiveOperationException {
        String family = FAMILIES.stream().filter(each -> each.isInstance(value)).findAny().orElseThrow()
                .getSimpleName();
        Encoder answer = new Encoder();
        if (value instanceof Lookup<?> lookup) {
            Type type = ((ParameterizedType) value.getClass().getGenericInterfaces()[0]).getActualTypeArguments()[0];
            ((Lookup<Object>) lookup).writeAnswer(samples.of(type, sparse), answer);
        }
        List<String> bytes = List.of(family, Values.HEX.formatHex(encode(value)),
                Values.HEX.formatHex(answer.toBytes()));
        return Stream.concat(bytes.stream(), Stream.of(Values.describe(decode(bytes)))).toList();
    }

    /** The command, or the look-up and its answer. Each must come out of its codec as it went in. */
    static List<Object> decode(List<String> line) throws ReflectiveOperationException {
        byte[] bytes = Values.HEX.parseHex(line.get(1));
        Object value = switch (line.getFirst()) {
            case "ControlCommand" -> ControlCommand.decode(bytes);
            case "ShardCommand" -> Values.decode("CommandCodec", new Decoder(bytes, Long.BYTES));
            default -> Values.decode("LookupCodec", new Decoder(bytes, 1));
        };
        assertThat(Values.HEX.formatHex(encode(value))).as(Values.describe(value)).isEqualTo(line.get(1));
        return value instanceof Lookup<?> lookup ? List.of(value, answerOf(lookup, line.get(2))) : List.of(value);
    }

    private static <T> T answerOf(Lookup<T> lookup, String hex) {
        T answer = lookup.readAnswer(new Decoder(Values.HEX.parseHex(hex)));
        assertThat(Values.HEX.formatHex(new Encoder().with(answer, lookup::writeAnswer).toBytes()))
                .as(Values.describe(answer)).isEqualTo(hex);
        return answer;
    }

    private static byte[] encode(Object value) {
        return switch (value) {
            case ControlCommand command -> command.encode();
            case ShardCommand command -> command.encode(1);
            default -> ((Lookup<?>) value).in(1).encode();
        };
    }
}
