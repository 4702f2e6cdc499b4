package io.skerry.s3.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.http.HttpRequest;
import io.skerry.api.BucketOption;
import io.skerry.api.StoreException;
import io.skerry.api.access.Acl;
import io.skerry.api.gateway.Caller;
import io.skerry.api.gateway.Keyring;
import io.skerry.api.internal.Digests;
import io.skerry.s3.auth.Authenticator;
import io.skerry.s3.auth.Scheme;
import io.skerry.s3.auth.Signer;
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
import io.skerry.server.node.StartException;
import io.skerry.system.fuzz.Stage;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Whole requests, from their bytes through their operations into a real store, as if the root key had signed them. It
 * is in this package to make an {@link Exchange} with no socket, and in this module to have a node.
 * <p>
 * In a request, {@code $B} is the bucket, {@code $U} its upload, and {@code $L} the length of the body.
 */
public final class RequestFuzz implements Closeable {
    private static final Addressing ADDRESSING = new Addressing(List.of());
    private static final String ETAG = HexFormat.of().formatHex(Digests.md5().digest(new byte[10]));
    private static final String CUSTOMER = "x-amz-server-side-encryption-customer-";
    private static final String TAGS = "<Tagging><TagSet><Tag><Key>a</Key><Value>b</Value></Tag></TagSet></Tagging>";

    private final Stage stage;
    private final Dispatcher dispatcher = new Dispatcher();
    private Site site;
    private Caller root;

    public RequestFuzz(Path folder) {
        stage = new Stage(folder);
    }

    public List<byte[]> seeds() {
        byte[] key = new byte[32];
        return List.of(request("GET /", ""), request("HEAD /$B", ""), request("GET /$B?location", ""),
                request("GET /?prefix=b&max-buckets=1&continuation-token=Yg", ""),
                request("GET /$B?prefix=d&delimiter=/&marker=a&max-keys=2&encoding-type=url", ""),
                request("GET /$B?list-type=2&start-after=a&continuation-token=YQ&fetch-owner=true", ""),
                request("GET /$B?versions&key-marker=k&version-id-marker=null", ""),
                request("GET /$B?uploads&key-marker=a&upload-id-marker=$U&max-uploads=1", ""),
                request("GET /$B/d/big?response-content-type=a", "", "Range: bytes=1-4200", "If-None-Match: \"1\"",
                        "If-Unmodified-Since: Sun, 06 Nov 2094 08:49:37 GMT", "Origin: http://a"),
                request("HEAD /k?partNumber=1&versionId=null", "", "Host: $B.localhost",
                        "x-amz-checksum-mode: ENABLED"),
                request("GET /$B/k?attributes", "", "x-amz-object-attributes: ETag,ObjectParts", "x-amz-max-parts: 1"),
                request("GET /$B/k?acl", ""), request("PUT /$B/k?tagging", TAGS), request("GET /$B/k?tagging", ""),
                request("PUT /$B/k?acl", "", "x-amz-acl: public-read"),
                request("PUT /$B/n", "", "Content-MD5: 1B2M2Y8AsgTpgAmY7PhCfg==", "x-amz-checksum-crc32: AAAAAA==",
                        "x-amz-meta-a: b", "Content-Encoding: gzip", "x-amz-tagging: a=1&b", "Expect: 100-continue",
                        "x-amz-grant-read: uri=http://acs.amazonaws.com/groups/global/AllUsers",
                        "x-amz-storage-class: STANDARD_IA", "x-amz-server-side-encryption: AES256"),
                request("PUT /$B/s", "abc", CUSTOMER + "algorithm: AES256", CUSTOMER + "key: " + base64(key),
                        CUSTOMER + "key-md5: " + base64(Digests.md5().digest(key))),
                request("PUT /$B/c", "1\r\na\r\n0\r\nx-amz-checksum-crc32:6Le+Qw==\r\n\r\n",
                        "x-amz-trailer: x-amz-checksum-crc32", "x-amz-decoded-content-length: 1",
                        "x-amz-content-sha256: STREAMING-UNSIGNED-PAYLOAD-TRAILER"),
                "PUT /$B/t HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n1\r\na\r\n0\r\n\r\n".getBytes(ISO_8859_1),
                request("PUT /$B/d/big", "more", "x-amz-write-offset-bytes: 5000"),
                request("PUT /$B/copy", "", "x-amz-copy-source: $B/k?versionId=null",
                        "x-amz-metadata-directive: REPLACE",
                        "x-amz-copy-source-if-match: " + ETAG, "x-amz-checksum-algorithm: SHA1"),
                request("PUT /$B/e/f?renameObject", "", "x-amz-rename-source: /$B/copy", "x-amz-client-token: t"),
                request("POST /$B/m?uploads", "", "x-amz-checksum-algorithm: CRC32", "x-amz-checksum-type: COMPOSITE"),
                request("PUT /$B/u?uploadId=$U&partNumber=2", "part"),
                request("PUT /$B/u?uploadId=$U&partNumber=3", "", "x-amz-copy-source: $B/d/big",
                        "x-amz-copy-source-range: bytes=1-4500"),
                request("GET /$B/u?uploadId=$U&part-number-marker=1&max-parts=1", ""),
                request("POST /$B/u?uploadId=$U",
                        "<CompleteMultipartUpload><Part><PartNumber>1</PartNumber><ETag>" + ETAG
                                + "</ETag></Part></CompleteMultipartUpload>",
                        "x-amz-mp-object-size: 10"),
                request("POST /$B", field("key", "f") + field("success_action_redirect", "http://a/?b#c")
                        + field("tagging", TAGS) + field("x-amz-meta-a", "b") + field("file", "abc") + "--e--",
                        "Content-Type: multipart/form-data; boundary=e"),
                request("POST /$B?delete", "<Delete><Object><Key>n</Key><VersionId>null</VersionId></Object></Delete>"),
                request("DELETE /$B/c", "", "If-Match: *"),
                request("PUT /$B?cors", "<CORSConfiguration><CORSRule><AllowedOrigin>http://*</AllowedOrigin>"
                        + "<AllowedMethod>GET</AllowedMethod><AllowedHeader>*</AllowedHeader></CORSRule></CORSConfiguration>"),
                request("OPTIONS /$B/k", "", "Origin: http://a", "Access-Control-Request-Method: GET",
                        "Access-Control-Request-Headers: a, b"),
                request("PUT /$B?lifecycle", "<LifecycleConfiguration><Rule><Status>Enabled</Status><Expiration><Date>"
                        + "2999-01-01T00:00:00Z</Date></Expiration></Rule></LifecycleConfiguration>"),
                request("GET /$B?lifecycle", ""),
                request("PUT /$B?policy", """
                        {"Statement":{"Effect":"Allow","Principal":"*","Action":"*","Resource":"*"}}"""),
                request("PUT /$B?versioning",
                        "<VersioningConfiguration><Status>Enabled</Status></VersioningConfiguration>"),
                request("PUT /$B?object-lock", "<ObjectLockConfiguration><ObjectLockEnabled>Enabled</ObjectLockEnabled>"
                        + "</ObjectLockConfiguration>"),
                request("PUT /$B/l", "", "x-amz-object-lock-mode: GOVERNANCE", "x-amz-object-lock-legal-hold: ON",
                        "x-amz-object-lock-retain-until-date: 2099-01-01T00:00:00Z"),
                request("PUT /$B-2", "", "x-amz-bucket-object-lock-enabled: true",
                        "x-amz-object-ownership: ObjectWriter"));
    }

    public boolean accepts(byte[] input) throws IOException, StartException {
        if (stage.advance()) {
            Keyring keyring = stage.node().keyring();
            InstantSource clock = InstantSource.system();
            site = new Site(keyring, new Authenticator(keyring, ADDRESSING, clock), clock, false, false);
            root = keyring.find(stage.node().rootCredentials().accessKey()).orElseThrow();
            // Forms bring their own signatures, so here they are anonymous.
            root.store().buckets().setOption(stage.bucket(), BucketOption.ACL, Acl.canned("public-read-write"));
        }
        String text = new String(input, ISO_8859_1).replace("$B", stage.bucket()).replace("$U", stage.upload().id());
        text = text.replace("$L", Integer.toString(text.length() - text.indexOf("\r\n\r\n") - 4));

        EmbeddedChannel channel = new EmbeddedChannel(new ChannelOutboundHandlerAdapter());
        BufferBudget budget = new BufferBudget(HttpLimits.DEFAULT);
        Waiter waiter = new Waiter();
        Inbox inbox = new Inbox(channel, budget, waiter);
        inbox.add(Unpooled.wrappedBuffer(text.getBytes(ISO_8859_1)));
        inbox.end();
        Duration stall = HttpLimits.DEFAULT.stall();
        RequestReader reader = new RequestReader(inbox, channel.pipeline().firstContext(), budget);
        try (Outbox outbox = new Outbox(channel, budget, waiter, stall)) {
            HttpRequest request = (HttpRequest) reader.next(Waiter.deadlineAfter(stall));
            return answer(new Exchange(request, InetAddress.getLoopbackAddress(), reader, outbox, stall, () -> false),
                    outbox);
        } catch (HttpFault _) {
            return false;
        } finally {
            reader.close();
            inbox.close();
            channel.finishAndReleaseAll();
        }
    }

    /** Takes the gateway's own steps but for the signature, and lets out what it would turn into InternalError. */
    private boolean answer(Exchange exchange, Outbox outbox) throws IOException {
        try {
            RequestUri uri = RequestUri.parse(exchange.target());
            Resource resource = ADDRESSING.resolve(exchange.headers().get("host"), uri.path());
            Cors.annotate(site.keyring(), resource.bucket(), exchange);
            Operation operation = Router.routeBeforeSignature(exchange.method(), resource, uri.query());
            Signer signer = Signer.NOBODY;
            if (operation == null) {
                signer = new Signer(root, Scheme.V4_HEADER,
                        exchange.headers().get("x-amz-content-sha256", Signer.UNSIGNED_PAYLOAD), null);
                RequestFeatures.adoptQueryHeaders(uri.query(), exchange.headers());
                operation = Router.route(exchange.method(), resource, uri.query(),
                        exchange.headers().contains(Copies.SOURCE_HEADER));
            }
            dispatcher.perform(operation, new S3Request(site, "id", exchange, uri, resource, signer));
            assertThat(outbox.finish()).as("the response is whole").isTrue();
            return true;
        } catch (S3Exception e) {
            return refuse(exchange, e.error(), e);
        } catch (StoreException e) {
            Stage.checkIsRefusal(e);
            return refuse(exchange, S3Error.of(e.refusal()), e);
        }
    }

    private static boolean refuse(Exchange exchange, S3Error error, RuntimeException cause) throws IOException {
        if (error == S3Error.INTERNAL_ERROR || exchange.isCommitted()) {
            throw new AssertionError(cause);
        }
        exchange.respond(error.status()).send();
        return false;
    }

    @Override
    public void close() throws IOException {
        stage.close();
    }

    private static byte[] request(String start, String body, String... headers) {
        return (start + " HTTP/1.1\r\n"
                + Stream.of(headers).map(header -> header + "\r\n").collect(Collectors.joining())
                + "Content-Length: $L\r\n\r\n" + body).getBytes(ISO_8859_1);
    }

    private static String field(String name, String value) {
        return "--e\r\nContent-Disposition: form-data; name=" + name + "\r\n\r\n" + value + "\r\n";
    }

    private static String base64(byte[] bytes) {
        return Base64.getEncoder().encodeToString(bytes);
    }
}
