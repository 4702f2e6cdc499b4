package io.skerry.s3;

import io.netty.util.NetUtil;
import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.api.gateway.Caller;
import io.skerry.s3.auth.Signer;
import io.skerry.s3.header.StatusHeaders;
import io.skerry.s3.http.Exchange;
import io.skerry.s3.http.HttpFault;
import io.skerry.s3.http.HttpHandler;
import io.skerry.s3.http.Response;
import io.skerry.s3.operation.Copies;
import io.skerry.s3.operation.Cors;
import io.skerry.s3.operation.Dispatcher;
import io.skerry.s3.operation.Operation;
import io.skerry.s3.operation.RequestFeatures;
import io.skerry.s3.operation.Router;
import io.skerry.s3.operation.S3Request;
import io.skerry.s3.operation.Site;
import io.skerry.s3.protocol.Addressing;
import io.skerry.s3.protocol.RequestUri;
import io.skerry.s3.protocol.Resource;
import io.skerry.s3.protocol.S3Error;
import io.skerry.s3.protocol.S3Exception;
import io.skerry.s3.protocol.Uris;
import io.skerry.s3.xml.XmlWriter;
import java.io.IOException;
import java.net.InetAddress;
import java.util.HexFormat;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.spi.LoggingEventBuilder;

/** The way of a request: address, signature, route, operation. Whatever fails on it becomes S3's error document. */
final class S3Handler implements HttpHandler {
    private static final Logger LOG = LoggerFactory.getLogger(S3Handler.class);
    private static final Logger ACCESS = LoggerFactory.getLogger("skerry.access");
    private static final HexFormat ID_FORMAT = HexFormat.of().withUpperCase();

    private final Addressing addressing;
    private final Site site;
    private final S3Metrics metrics;
    private final Dispatcher dispatcher = new Dispatcher();

    S3Handler(Addressing addressing, Site site, S3Metrics metrics) {
        this.addressing = addressing;
        this.site = site;
        this.metrics = metrics;
    }

    @Override
    public void handle(Exchange exchange) throws IOException {
        long startNanos = System.nanoTime();
        String id = newRequestId();
        String path = null;
        Operation operation = null;
        Signer signer = Signer.NOBODY;
        S3Error failed = null;
        try {
            RequestUri uri = RequestUri.parse(exchange.target());
            path = uri.rawPath();
            Resource resource = addressing.resolve(exchange.headers().get("host"), uri.path());
            Cors.annotate(site.keyring(), resource.bucket(), exchange);
            operation = Router.routeBeforeSignature(exchange.method(), resource, uri.query());
            if (operation == null) {
                signer = site.authenticator().authenticate(exchange.method(), uri, exchange.headers());
                RequestFeatures.adoptQueryHeaders(uri.query(), exchange.headers());
                operation = Router.route(exchange.method(), resource, uri.query(),
                        exchange.headers().contains(Copies.SOURCE_HEADER));
            }
            dispatcher.perform(operation, new S3Request(site, id, exchange, uri, resource, signer));
        } catch (HttpFault | RuntimeException failure) {
            S3Exception error = translate(failure, id, path);
            failed = error.error();
            metrics.failed(failed);
            // Once a response is under way, closing the connection short of its length is the only signal left.
            if (!exchange.isCommitted()) {
                Response response = exchange.respond(error.error().status());
                if (failure instanceof StoreException refused && refused.deleteMarker() != null) {
                    StatusHeaders.version(refused.deleteMarker(), response).header(StatusHeaders.DELETE_MARKER, "true");
                }
                send(response, id,
                        operation == Operation.ASSUME_ROLE ? stsDocument(error, id) : document(error, id, path));
            }
        } finally {
            long nanos = System.nanoTime() - startNanos;
            metrics.finished(operation, exchange, nanos);
            if (ACCESS.isInfoEnabled()) {
                entryFor(exchange, id, signer, path, failed).addKeyValue("micros", nanos / 1000)
                        .log(operation == null ? "Unknown" : operation.awsName());
            }
        }
    }

    @Override
    public void reject(HttpFault fault, IntFunction<Response> respond) throws IOException {
        String id = newRequestId();
        S3Exception error = translate(fault, id, null);
        metrics.failed(error.error());
        send(respond.apply(error.error().status()), id, document(error, id, null));
    }

    /** It has neither the query nor a header that could hold a signature, a token or a customer key. */
    private LoggingEventBuilder entryFor(Exchange exchange, String id, Signer signer, @Nullable String path,
            @Nullable S3Error failed) {
        InetAddress client = site.clientOf(exchange.peer(), exchange.headers());
        Caller caller = signer.caller();
        return ACCESS.atInfo().addKeyValue("protocol", "s3").addKeyValue("request", id)
                .addKeyValue("from", client == null ? null : NetUtil.toAddressString(client))
                .addKeyValue("accessKey", caller == null ? null : caller.credentials().accessKey())
                .addKeyValue("method", exchange.method()).addKeyValue("host", exchange.headers().get("host"))
                .addKeyValue("path", path).addKeyValue("status", exchange.status())
                .addKeyValue("error", failed == null ? null : failed.code())
                .addKeyValue("received", exchange.receivedBodyBytes())
                .addKeyValue("sent", exchange.responseBodyBytes())
                .addKeyValue("agent", exchange.headers().get("user-agent"));
    }

    /** Only the path is logged: a presigned query is as good as a key. */
    private static S3Exception translate(Exception failure, String id, @Nullable String path) {
        String message = String.valueOf(failure.getMessage());
        return switch (failure) {
            case S3Exception refused -> refused;
            case StoreException refused -> {
                if (refused.refusal() == Refusal.DAMAGED) {
                    LOG.error("Request {} for {} met damaged data", id, printable(path), refused);
                }
                yield S3Error.of(refused.refusal()).because(message);
            }
            case HttpFault fault -> errorOf(fault.kind()).because(message);
            default -> {
                LOG.error("Request {} for {} failed", id, printable(path), failure);
                yield S3Error.INTERNAL_ERROR.because("An internal error was logged under the request's id.");
            }
        };
    }

    private static S3Error errorOf(HttpFault.Kind kind) {
        return switch (kind) {
            case MALFORMED -> S3Error.BAD_REQUEST;
            case HEAD_TOO_LARGE -> S3Error.REQUEST_HEADER_SECTION_TOO_LARGE;
            case TRUNCATED -> S3Error.INCOMPLETE_BODY;
            case STALLED -> S3Error.REQUEST_TIMEOUT;
            case OVERLOADED -> S3Error.SLOW_DOWN;
        };
    }

    private static XmlWriter document(S3Exception error, String id, @Nullable String path) {
        return XmlWriter.plain("Error")
                .element("Code", error.error().code())
                .element("Message", error.getMessage())
                .element("Resource", path)
                .element("RequestId", id);
    }

    private static XmlWriter stsDocument(S3Exception error, String id) {
        return XmlWriter.stsDocument("ErrorResponse").start("Error")
                .element("Type", error.error().status() < 500 ? "Sender" : "Receiver")
                .element("Code", error.error().code())
                .element("Message", error.getMessage()).end()
                .element("RequestId", id);
    }

    private static void send(Response response, String id, XmlWriter document) throws IOException {
        response.header(S3Request.ID_HEADER, id).header("Content-Type", S3Request.XML).send(document.finish());
    }

    private static String printable(@Nullable String rawPath) {
        return rawPath == null ? "an unreadable path" : Uris.encodePath(Uris.decodePath(rawPath));
    }

    private static String newRequestId() {
        return ID_FORMAT.toHexDigits(ThreadLocalRandom.current().nextLong());
    }
}
