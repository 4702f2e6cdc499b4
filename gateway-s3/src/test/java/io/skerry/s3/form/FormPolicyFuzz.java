package io.skerry.s3.form;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.s3.protocol.S3Exception;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The policies of forms, before base64. One that passes a form must have a condition on each of its fields. */
public final class FormPolicyFuzz {
    private static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");
    private static final Map<String, String> FIELDS = Map.of("key", "up/a", "content-type", "image/png, image/gif");

    public List<byte[]> seeds() {
        return List.of("""
                {"expiration": "2030-01-01T00:00:01.000Z", "conditions": [{"bucket": "b"}, ["eq", "$key", "up/a"],
                ["starts-with", "$Content-Type", "image/"], ["content-length-range", 1, 99],]}""".getBytes(UTF_8));
    }

    public boolean accepts(byte[] input) {
        try {
            FormPolicy policy = FormPolicy.parse(Base64.getEncoder().encodeToString(input));
            policy.check(FIELDS, "b", NOW);
            policy.checkSizeSoFar(10);
            policy.checkFinalSize(10);
        } catch (S3Exception _) {
            return false;
        }
        // JSON may be in UTF-16 or UTF-32, and may escape any character.
        String text = new String(input, UTF_8).replaceAll("[\0\\\\]", "").toLowerCase(Locale.ROOT);
        if (!text.contains("u00")) {
            assertThat(text).contains("bucket", "key", "content-type");
        }
        return true;
    }
}
