package io.skerry.s3.form;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.StoreException;
import io.skerry.s3.auth.Authenticator;
import io.skerry.s3.auth.AwsExamples;
import io.skerry.s3.body.ByteSource;
import io.skerry.s3.body.Pieces;
import io.skerry.s3.protocol.S3Exception;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * Posted forms. An input is the size of the pieces in which the body arrives, a line with its type, and the body. The
 * size must make no difference, and the fuzzer has no key to sign another policy with.
 */
public final class FormFuzz {
    private static final String POLICY = "e30=";

    private final Authenticator authenticator = AwsExamples.authenticator(AwsExamples.TIME);

    private record Posted(Map<String, String> fields, String file) {}

    public List<byte[]> seeds() {
        String key = AwsExamples.KEY.accessKey();
        return List.of(form(), form("policy", POLICY, "AWSAccessKeyId", key, "signature", AwsExamples.signV2(POLICY)),
                form("policy", POLICY, "x-amz-algorithm", "AWS4-HMAC-SHA256", "x-amz-credential",
                        key + "/" + AwsExamples.SCOPE, "x-amz-date", "20130524T000000Z", "x-amz-signature",
                        AwsExamples.signText(POLICY)));
    }

    public boolean accepts(byte[] input) throws IOException {
        String text = new String(input, ISO_8859_1);
        int end = text.indexOf('\n', 1);
        if (end < 0) {
            return false;
        }
        byte[] body = Arrays.copyOfRange(input, end + 1, input.length);
        Posted posted = read(text.substring(1, end), Pieces.of(body, text.charAt(0) + 1));
        assertThat(posted).isEqualTo(read(text.substring(1, end), Pieces.of(body, Integer.MAX_VALUE)));
        if (posted == null) {
            return false;
        }
        assertThat(text).contains("\n" + posted.file() + "\r\n--");
        try {
            if (authenticator.authenticateForm(posted.fields()).caller() != null) {
                assertThat(posted.fields()).containsEntry("policy", POLICY);
            }
            return true;
        } catch (S3Exception | StoreException _) {
            return false;
        }
    }

    /** Null if the form is refused. */
    private static Posted read(String type, ByteSource body) throws IOException {
        try {
            Form form = Form.read(type, body);
            return new Posted(form.fields(), Pieces.drain(form.file()));
        } catch (S3Exception _) {
            return null;
        }
    }

    private static byte[] form(String... namesAndValues) {
        StringBuilder form = new StringBuilder("\7multipart/form-data; boundary=\"edge\"\n")
                .append(FormTest.part("name=key", "up/${filename}"));
        for (int at = 0; at < namesAndValues.length; at += 2) {
            form.append(FormTest.part("name=\"" + namesAndValues[at] + "\"", namesAndValues[at + 1]));
        }
        return (form + FormTest.part("name=file; filename=\"a\\b\"", "one\r\n--edg\r") + "--edge--")
                .getBytes(ISO_8859_1);
    }
}
