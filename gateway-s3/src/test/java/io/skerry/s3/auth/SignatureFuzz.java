package io.skerry.s3.auth;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpHeaders;
import io.skerry.api.StoreException;
import io.skerry.s3.operation.Copies;
import io.skerry.s3.operation.Operation;
import io.skerry.s3.operation.RequestFeatures;
import io.skerry.s3.operation.Router;
import io.skerry.s3.protocol.Query;
import io.skerry.s3.protocol.RequestUri;
import io.skerry.s3.protocol.Resource;
import io.skerry.s3.protocol.S3Exception;
import io.skerry.s3.protocol.Text;
import io.skerry.s3.protocol.Uris;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The heads of signed requests, as {@code METHOD TARGET} and a line for each header. The fuzzer has no key, so whatever
 * is taken for signed must ask for the same as one of the seeds.
 */
public final class SignatureFuzz {
    private static final String KEY = AwsExamples.KEY.accessKey();
    private static final String HOST = "host:" + AwsExamples.HOST + "\n";
    private static final String TYPE = "content-type:text/plain\n";
    private static final String AMZ = "x-amz-copy-source:b/c,d\nx-amz-meta-a:b c\n";
    private static final String DATE = "Fri, 24 May 2013 00:00:00 GMT";
    private static final String QUERY = "response-expires=0&versionId=7";
    /** Version 2 signs no other parameter that the seeds' operations read. */
    private static final List<String> ARGUMENTS = List.of("versionId", "uploadId", "partNumber", "response-expires");

    private final Authenticator authenticator = AwsExamples.authenticator(AwsExamples.TIME);
    private final Set<List<Object>> signed = seeds().stream().map(this::meaningOf).collect(Collectors.toSet());

    public List<byte[]> seeds() {
        return Stream.of("PUT /a%20b?partNumber=1&uploadId=u", "GET /%C3%A9//k?" + QUERY, "GET /?acl=")
                .flatMap(line -> {
                    String[] words = line.split("[ ?]", -1);
                    return Stream.of(inHeader(words[0], words[1], words[2]), presigned(words[0], words[1], words[2]),
                            oldInHeader(words[0], words[1], words[2]), oldPresigned(words[0], words[1], words[2]));
                }).map(head -> head.getBytes(ISO_8859_1)).toList();
    }

    public boolean accepts(byte[] input) {
        List<Object> meaning = meaningOf(input);
        if (meaning != null) {
            assertThat(signed).as("what was signed").contains(meaning);
        }
        return meaning != null;
    }

    /** What the operation would go by. Null if the request is refused or anonymous. */
    private List<Object> meaningOf(byte[] head) {
        List<String> lines = Text.split(new String(head, ISO_8859_1), '\n');
        List<String> start = Text.split(lines.getFirst(), ' ');
        HttpHeaders headers = headersIn(lines.subList(1, lines.size()));
        if (start.size() != 2 || headers == null) {
            return null;
        }
        try {
            RequestUri uri = RequestUri.parse(start.getLast());
            Resource resource = AwsExamples.ADDRESSING.resolve(headers.get("host"), uri.path());
            Signer signer = authenticator.authenticate(start.getFirst(), uri, headers);
            RequestFeatures.adoptQueryHeaders(uri.query(), headers);
            Operation operation = Router.route(start.getFirst(), resource, uri.query(),
                    headers.contains(Copies.SOURCE_HEADER));
            // The store knows no bucket with a slash in its name.
            if (signer.caller() == null || resource.bucket().contains("/")) {
                return null;
            }
            return List.of(operation, resource, signer.payloadHash(), arguments(uri.query()), options(headers));
        } catch (S3Exception | StoreException _) {
            return null;
        }
    }

    private static List<String> arguments(Query query) {
        return ARGUMENTS.stream().map(query::get).toList();
    }

    /** Some headers are read by their first line, and others whole. Version 4 does not sign how wide a space is. */
    private static Map<String, String> options(HttpHeaders headers) {
        return headers.names().stream().map(name -> name.toLowerCase(Locale.ROOT)).distinct()
                .filter(name -> name.equals("content-type")
                        || (name.startsWith("x-amz-") && !name.equals(Claim.PAYLOAD_HASH_HEADER)))
                .collect(Collectors.toMap(name -> name,
                        name -> (headers.get(name) + "\n" + headers.getAll(name)).replaceAll("[ \t]+", " ")));
    }

    /** Null if the HTTP decoder would refuse them. */
    private static HttpHeaders headersIn(List<String> lines) {
        HttpHeaders headers = new DefaultHttpHeaders();
        try {
            for (String line : lines) {
                int colon = line.indexOf(':');
                if (colon >= 0) {
                    headers.add(line.substring(0, colon), line.substring(colon + 1).trim());
                }
            }
            return headers;
        } catch (IllegalArgumentException _) {
            return null;
        }
    }

    private static String inHeader(String method, String path, String query) {
        String headers = TYPE + HOST + "x-amz-content-sha256:" + Signer.EMPTY_SHA256 + "\n" + AMZ.replace("x-amz-meta",
                "x-amz-date:20130524T000000Z\nx-amz-meta");
        String names = "content-type;host;x-amz-content-sha256;x-amz-copy-source;x-amz-date;x-amz-meta-a";
        return method + " " + path + "?" + query + "\n" + headers + "authorization:AWS4-HMAC-SHA256 Credential=" + KEY
                + "/" + AwsExamples.SCOPE + ", SignedHeaders=" + names + ", Signature="
                + sign(method, path, query, headers, names, Signer.EMPTY_SHA256);
    }

    private static String presigned(String method, String path, String query) {
        String whole = "X-Amz-Algorithm=AWS4-HMAC-SHA256&X-Amz-Credential="
                + Uris.encodeParameter(KEY + "/" + AwsExamples.SCOPE)
                + "&X-Amz-Date=20130524T000000Z&X-Amz-Expires=60&X-Amz-SignedHeaders=content-type%3Bhost&" + query
                + "&x-amz-acl=private";
        return method + " " + path + "?" + whole + "&X-Amz-Signature="
                + sign(method, path, whole, TYPE + HOST, "content-type;host", Signer.UNSIGNED_PAYLOAD) + "\n" + TYPE
                + HOST;
    }

    private static String sign(String... canonicalLines) {
        return AwsExamples.sign("", AwsExamples.sha256(String.join("\n", canonicalLines)));
    }

    private static String oldInHeader(String method, String path, String query) {
        return method + " " + path + "?" + query + "\n" + TYPE + HOST + AMZ + "date:" + DATE + "\nauthorization:AWS "
                + KEY + ":" + oldSignature(method, DATE, AMZ, path, query);
    }

    private static String oldPresigned(String method, String path, String query) {
        String expires = Long.toString(AwsExamples.TIME.getEpochSecond() + 60);
        return method + " " + path + "?" + query + "&x-amz-acl=private&AWSAccessKeyId=" + KEY + "&Expires=" + expires
                + "&Signature="
                + Uris.encodeParameter(oldSignature(method, expires, "x-amz-acl:private\n", path, query))
                + "\n" + TYPE + HOST;
    }

    private static String oldSignature(String method, String date, String amzLines, String path, String query) {
        return AwsExamples.signV2(method + "\n\ntext/plain\n" + date + "\n" + amzLines + "/examplebucket" + path + "?"
                + query.replaceAll("=$", ""));
    }
}
