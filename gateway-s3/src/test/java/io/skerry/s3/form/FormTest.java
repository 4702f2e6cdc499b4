package io.skerry.s3.form;

import static io.skerry.s3.auth.AwsExamples.assertRefused;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.s3.body.Pieces;
import io.skerry.s3.protocol.S3Error;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FormTest {
    private static final String TYPE = "multipart/form-data; charset=utf-8; boundary=\"edge\"";
    private static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");

    static String part(String disposition, String content) {
        return "--edge\r\nContent-Disposition: form-data; " + disposition + "\r\n\r\n" + content + "\r\n";
    }

    private static Form read(String body, int pieceBytes) throws IOException {
        return Form.read(TYPE, Pieces.of(body.getBytes(UTF_8), pieceBytes));
    }

    private static String fileOf(Form form) throws IOException {
        StringBuilder file = new StringBuilder();
        for (ByteBuffer piece = form.file().read(); piece != null; piece = form.file().read()) {
            file.append(UTF_8.decode(piece));
        }
        return file.toString();
    }

    private static FormPolicy policy(String conditions) {
        String json = "\uFEFF{'expiration': '2030-01-01T00:00:01.000Z',\r\n 'conditions': [" + conditions + "]}";
        return FormPolicy.parse(Base64.getEncoder().encodeToString(json.replace('\'', '"').getBytes(UTF_8)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "plain", "\r", "\r\n", "\r\r\n--edg\r\n--edgy--edge\r\n-", "a\r\n--edg"})
    void readsTheSameHoweverTheBodyIsCut(String file) throws IOException {
        String body = part("name=\"Key\"", "up/${filename}") + part("name=empty", "")
                + part("filename=\"C:\\dir\\é; name=x\"; name=\"file\"", file) + part("name=\"late\"", "x")
                + "--edge--";
        for (int pieceBytes = 1; pieceBytes <= body.length(); pieceBytes++) {
            Form form = read(pieceBytes % 2 == 0 ? body : "preamble\r\n" + body, pieceBytes);
            assertThat(form.fields()).isEqualTo(Map.of("key", "up/é; name=x", "empty", ""));
            assertThat(fileOf(form)).isEqualTo(file);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "--edg", "--edge", "--edge-", "--edgeways\r\n"})
    void aFileEndsOnlyAtAWholeBoundary(String end) throws IOException {
        Form form = read(part("name=file", "abc") + end, 7);
        assertRefused(S3Error.MALFORMED_POST_REQUEST, () -> fileOf(form));
    }

    @Test
    void boundsWhatComesBeforeTheFile() {
        String file = part("name=file; filename=" + "n".repeat(1000), "");
        for (String before : List.of("x".repeat(Form.FIELD_BYTES) + "\r\n",
                part("name=a", "x".repeat(Form.FIELD_BYTES)),
                part("name=" + "a".repeat(Form.FIELD_BYTES), ""), part("name=a", "${filename}".repeat(30)))) {
            assertRefused(S3Error.MAX_POST_PRE_DATA_LENGTH_EXCEEDED, () -> read(before + file, 512));
        }
    }

    @Test
    void refusesAFormWithNoFileOrAFieldTwice() {
        assertRefused(S3Error.INVALID_ARGUMENT, () -> read(part("name=key", "a") + "--edge--", 9));
        assertRefused(S3Error.INVALID_ARGUMENT,
                () -> read(part("name=key", "a") + part("name=KEY", "b") + part("name=file", ""), 9));
    }

    @Test
    void aPolicyCoversEveryFieldAndTheBucket() {
        FormPolicy policy = policy(
                "{'bucket': 'b'}, ['eq', '$key', '\\$1'], ['starts-with', '$Content-Type', 'image/'],");
        Map<String, String> fields = Map.of("key", "$1", "content-type", "image/png", "x-ignore-me", "");
        policy.check(fields, "b", NOW);
        assertRefused(S3Error.ACCESS_DENIED, () -> policy.check(fields, "b", NOW.plusSeconds(1)));
        assertRefused(S3Error.ACCESS_DENIED, () -> policy.check(fields, "other", NOW));
        Map.of("acl", "public-read", "key", "$12", "content-type", "image/png, text/html").forEach((name, value) -> {
            Map<String, String> changed = new HashMap<>(fields);
            changed.put(name, value);
            assertRefused(S3Error.ACCESS_DENIED, () -> policy.check(changed, "b", NOW));
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"{}", "'key'", "['eq', 'key', 'a']", "['ends-with', '$key', 'a']", "['eq', '$key', ['a']]",
            "['content-length-range', 2, 1]", "['content-length-range', 0, 1.5]", "['eq'", "]} {"})
    void refusesAWrongCondition(String condition) {
        assertRefused(S3Error.INVALID_POLICY_DOCUMENT, () -> policy(condition));
    }
}
