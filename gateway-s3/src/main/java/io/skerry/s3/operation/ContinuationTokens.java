package io.skerry.s3.operation;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.skerry.s3.protocol.S3Error;
import io.skerry.s3.protocol.Text;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/** A continuation token is the last name of the page before, in a form that survives any XML and URL handling. */
final class ContinuationTokens {
    private ContinuationTokens() {}

    static @Nullable String after(@Nullable String name) {
        return name == null ? null : Base64.getUrlEncoder().withoutPadding().encodeToString(name.getBytes(UTF_8));
    }

    static String nameIn(String token) {
        String name;
        try {
            byte[] bytes = Base64.getUrlDecoder().decode(token);
            name = Text.utf8(bytes, bytes.length);
        } catch (IllegalArgumentException _) {
            name = null;
        }
        if (name == null) {
            throw S3Error.INVALID_ARGUMENT.because("The continuation token is not one that a listing returned.");
        }
        return name;
    }
}
