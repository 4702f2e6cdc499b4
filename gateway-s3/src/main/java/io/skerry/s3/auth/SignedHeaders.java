package io.skerry.s3.auth;

import io.netty.handler.codec.http.HttpHeaders;
import java.util.List;

/** The values of headers as signatures cover them. */
final class SignedHeaders {
    private SignedHeaders() {}

    /**
     * The lines of a header, joined by commas. They are also replaced by that one line. Otherwise whoever holds a
     * signed request could break a value at a comma, or add a line, and have the operation read what nobody signed.
     */
    static String fold(HttpHeaders headers, String name) {
        List<String> lines = headers.getAll(name);
        if (lines.size() <= 1) {
            return lines.isEmpty() ? "" : lines.getFirst();
        }
        String joined = String.join(",", lines);
        headers.set(name, joined);
        return joined;
    }
}
