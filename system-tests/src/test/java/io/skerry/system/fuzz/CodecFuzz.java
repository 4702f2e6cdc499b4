package io.skerry.system.fuzz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/** Many codecs as one part. An input is the number of one, and its bytes. What is read must survive being written. */
public abstract class CodecFuzz {
    private final List<Form> forms = new ArrayList<>();

    /** There is no writer, and no sample, where the product writes the value only as a part of another. */
    private record Form(String name, List<?> samples, Function<byte[], Object> reader,
            Function<Object, byte[]> writer) {}

    abstract boolean isRefusal(RuntimeException thrown);

    final void add(String name, List<?> samples, Function<byte[], Object> reader, Function<Object, byte[]> writer) {
        forms.add(new Form(name, samples, reader, writer));
    }

    public final List<byte[]> seeds() {
        assertThat(forms).hasSizeBetween(50, 256);
        List<byte[]> seeds = new ArrayList<>();
        for (int number = 0; number < forms.size(); number++) {
            Form form = forms.get(number);
            for (Object sample : form.samples()) {
                byte[] written = form.writer().apply(sample);
                assertThatCode(() -> form.reader().apply(written)).as("%s of %s", form.name(), sample)
                        .doesNotThrowAnyException();
                seeds.add(ByteBuffer.allocate(1 + written.length).put((byte) number).put(written).array());
            }
        }
        return seeds;
    }

    public final boolean accepts(byte[] input) {
        if (input.length == 0) {
            return false;
        }
        Form form = forms.get(Byte.toUnsignedInt(input[0]) % forms.size());
        Object value;
        try {
            value = form.reader().apply(Arrays.copyOfRange(input, 1, input.length));
        } catch (RuntimeException e) {
            if (!isRefusal(e)) {
                throw e;
            }
            return false;
        }
        if (form.writer() != null) {
            Object again = form.reader().apply(form.writer().apply(value));
            if (!Values.same(value, again)) {
                throw new AssertionError(form.name() + " turns " + value + " into " + again);
            }
        }
        return true;
    }
}
