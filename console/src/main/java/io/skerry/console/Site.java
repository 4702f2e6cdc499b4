package io.skerry.console;

import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.skerry.api.StoreException;
import io.skerry.api.gateway.Caller;
import java.io.IOException;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides whether a request may be served and who asks, and turns what comes of it into an answer. */
final class Site {
    private static final Logger LOG = LoggerFactory.getLogger(Site.class);
    /** A page of another origin cannot send this without a preflight, and none is ever granted. */
    private static final String OWN_HEADER = "x-skerry-console";
    private static final String DOWNLOAD = "GET /api/download";
    private static final int SIGN_IN_BYTES = 4096;
    /** Room for the ETags of the most parts that an upload can have. */
    private static final int FORM_BYTES = 512 << 10;

    private final Sessions sessions;
    private final Routes routes;

    Site(Sessions sessions, Routes routes) {
        this.sessions = sessions;
        this.routes = routes;
    }

    void answer(Exchange exchange) {
        try {
            try {
                route(exchange);
            } catch (Rejection e) {
                refuse(exchange, e);
            } catch (StoreException e) {
                refuse(exchange, Rejection.of(e));
            } catch (RuntimeException e) {
                LOG.error("A request of the console failed", e);
                refuse(exchange, new Rejection(500, "The node failed: see its log"));
            }
        } catch (IOException e) {
            LOG.debug("Lost a browser: {}", e.toString());
            exchange.abort();
        }
    }

    private void route(Exchange exchange) throws IOException {
        HttpRequest request = exchange.request();
        QueryStringDecoder uri = new QueryStringDecoder(request.uri());
        String method = request.method().name();
        if (!uri.rawPath().startsWith("/api/")) {
            Assets.send(exchange, method, uri.rawPath());
            return;
        }
        String name = method + " " + uri.rawPath();
        // A download is a link, which can carry no header.
        if (!fromOwnOrigin(exchange) || (exchange.header(OWN_HEADER) == null && !name.equals(DOWNLOAD))) {
            throw new Rejection(403, "Only the console's own pages may call this");
        }
        Object result = switch (name) {
            case "POST /api/session" -> {
                sessions.signIn(exchange, Fields.parse(exchange.form(SIGN_IN_BYTES)));
                yield Map.of();
            }
            case "DELETE /api/session" -> {
                sessions.signOut(exchange);
                yield Map.of();
            }
            default -> {
                Caller caller = sessions.callerOf(exchange);
                Fields fields = Fields.parse(method.equals("POST") ? exchange.form(FORM_BYTES) : uri.rawQuery());
                yield routes.call(name, new Call(exchange, fields, caller, caller.store(exchange.facts())));
            }
        };
        if (!exchange.begun()) {
            exchange.send(200, Json.TYPE, Json.of(result));
        }
    }

    /** The same site is not enough: the S3 port of this host is one, and serves pages that any tenant wrote. */
    private static boolean fromOwnOrigin(Exchange exchange) {
        String site = exchange.header("sec-fetch-site");
        if (site != null) {
            return site.equals("same-origin") || site.equals("none");
        }
        String origin = exchange.header("origin");
        String host = exchange.header("host");
        return origin == null || origin.equals("http://" + host) || origin.equals("https://" + host);
    }

    private static void refuse(Exchange exchange, Rejection rejection) throws IOException {
        if (exchange.begun()) {
            exchange.abort(); // short of its length, which the browser reports
        } else {
            exchange.send(rejection.status(), Json.TYPE,
                    Json.of(Map.of("message", String.valueOf(rejection.getMessage()))));
        }
    }
}
