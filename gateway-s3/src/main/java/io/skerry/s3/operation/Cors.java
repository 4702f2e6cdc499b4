package io.skerry.s3.operation;

import io.skerry.api.StoreException;
import io.skerry.api.gateway.Keyring;
import io.skerry.api.setting.CorsRule;
import io.skerry.s3.http.Exchange;
import io.skerry.s3.http.Response;
import io.skerry.s3.protocol.S3Error;
import io.skerry.s3.protocol.Text;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Tells browsers which pages may use a bucket. It grants nothing: each request still needs its own permission. */
public final class Cors {
    private static final String REQUEST_METHOD = "access-control-request-method";

    private Cors() {}

    /** Has any response to a request with an Origin, an error too, say what the bucket's rules allow that origin. */
    public static void annotate(Keyring keyring, String bucket, Exchange exchange) {
        String origin = exchange.headers().get("origin");
        if (origin == null || bucket.isEmpty() || exchange.method().equals("OPTIONS")) {
            return;
        }
        List<CorsRule> rules;
        try {
            rules = keyring.profileOf(bucket).cors();
        } catch (StoreException _) {
            // The request may be creating the bucket. If not, it meets the same refusal.
            return;
        }
        if (!rules.isEmpty()) {
            CorsRule rule = find(rules, origin, exchange.headers().get(REQUEST_METHOD, exchange.method()), List.of());
            exchange.addToAnyResponse(response -> write(rule, origin, response));
        }
    }

    static void preflight(S3Request request) throws IOException {
        String origin = request.header("origin");
        String method = request.header(REQUEST_METHOD);
        if (origin == null || method == null || request.bucket().isEmpty()) {
            throw S3Error.BAD_REQUEST.because("A preflight needs a bucket, Origin and Access-Control-Request-Method.");
        }
        List<String> headers = Text
                .split(String.join(",", request.headers().getAll("access-control-request-headers")), ',')
                .stream().map(name -> name.strip().toLowerCase(Locale.ROOT)).filter(name -> !name.isEmpty()).toList();
        CorsRule rule = find(request.site().keyring().profileOf(request.bucket()).cors(), origin, method, headers);
        if (rule == null) {
            throw S3Error.ACCESS_FORBIDDEN
                    .because("No CORS rule of the bucket allows this origin, method and headers.");
        }
        Response response = request.respond(200);
        write(rule, origin, response);
        list(response, "Access-Control-Allow-Headers", headers);
        response.send();
    }

    private static @Nullable CorsRule find(List<CorsRule> rules, String origin, String method, List<String> headers) {
        for (CorsRule rule : rules) {
            if (rule.methods().contains(method) && anyMatches(rule.origins(), origin)
                    && headers.stream().allMatch(header -> anyMatches(rule.allowedHeaders(), header))) {
                return rule;
            }
        }
        return null;
    }

    private static boolean anyMatches(List<String> patterns, String text) {
        for (String pattern : patterns) {
            int star = pattern.indexOf('*');
            int tail = pattern.length() - star - 1;
            if (star < 0
                    ? pattern.equalsIgnoreCase(text)
                    : (text.length() >= star + tail && text.regionMatches(true, 0, pattern, 0, star)
                            && text.regionMatches(true, text.length() - tail, pattern, star + 1, tail))) {
                return true;
            }
        }
        return false;
    }

    /** Even a response that no rule allows says that it varies, or a cache would give it to an origin that one does. */
    private static void write(@Nullable CorsRule rule, String origin, Response response) {
        response.header("Vary", "Origin, Access-Control-Request-Headers, Access-Control-Request-Method");
        if (rule == null) {
            return;
        }
        if (rule.origins().contains("*")) {
            response.header("Access-Control-Allow-Origin", "*");
        } else {
            response.header("Access-Control-Allow-Origin", origin).header("Access-Control-Allow-Credentials", "true");
        }
        list(response, "Access-Control-Allow-Methods", rule.methods());
        list(response, "Access-Control-Expose-Headers", rule.exposedHeaders());
        Integer maxAge = rule.maxAgeSeconds();
        if (maxAge != null) {
            response.header("Access-Control-Max-Age", maxAge.toString());
        }
    }

    private static void list(Response response, String header, List<String> values) {
        if (!values.isEmpty()) {
            response.header(header, String.join(", ", values));
        }
    }
}
