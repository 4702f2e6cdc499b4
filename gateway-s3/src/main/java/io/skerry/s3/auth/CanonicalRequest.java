package io.skerry.s3.auth;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.netty.handler.codec.http.HttpHeaders;
import io.skerry.api.internal.Digests;
import io.skerry.s3.protocol.Query;
import io.skerry.s3.protocol.Uris;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;

/** The form of a request that its signature covers. */
final class CanonicalRequest {
    private static final Comparator<Query.Parameter> ORDER = Comparator.comparing(Query.Parameter::name)
            .thenComparing(Query.Parameter::value);

    private CanonicalRequest() {}

    /** Its SHA-256 in hexadecimal. Headers count byte for byte as received, so Host keeps any port. */
    static String hash(String method, String encodedPath, Query query, HttpHeaders headers, List<String> signedNames,
            Claim claim) {
        StringBuilder text = new StringBuilder(512).append(method).append('\n').append(encodedPath).append('\n');
        appendQuery(text, query);
        text.append('\n');
        for (String name : signedNames) {
            text.append(name).append(':').append(collapseSpaces(SignedHeaders.fold(headers, name))).append('\n');
        }
        text.append('\n').append(claim.signedHeaders()).append('\n').append(claim.payloadHash());
        return HexFormat.of().formatHex(Digests.sha256().digest(text.toString().getBytes(ISO_8859_1)));
    }

    private static void appendQuery(StringBuilder text, Query query) {
        List<Query.Parameter> encoded = new ArrayList<>();
        for (Query.Parameter parameter : query.parameters()) {
            if (!parameter.name().equals(Claim.SIGNATURE_PARAMETER)) {
                encoded.add(new Query.Parameter(Uris.encodeParameter(parameter.name()),
                        Uris.encodeParameter(parameter.value())));
            }
        }
        encoded.sort(ORDER);
        String separator = "";
        for (Query.Parameter parameter : encoded) {
            text.append(separator).append(parameter.name()).append('=').append(parameter.value());
            separator = "&";
        }
    }

    /** The HTTP decoder has already trimmed both ends. */
    private static String collapseSpaces(String value) {
        String collapsed = value.replace('\t', ' ');
        while (collapsed.contains("  ")) {
            collapsed = collapsed.replace("  ", " ");
        }
        return collapsed;
    }
}
