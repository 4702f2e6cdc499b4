package io.skerry.s3.operation;

import io.netty.handler.codec.http.HttpHeaders;
import io.skerry.api.ObjectInfo;
import io.skerry.api.ObjectRef;
import io.skerry.api.Store;
import io.skerry.api.gateway.Caller;
import io.skerry.api.gateway.Facts;
import io.skerry.api.setting.Encryption;
import io.skerry.s3.auth.Signer;
import io.skerry.s3.body.Payload;
import io.skerry.s3.header.EncryptionHeaders;
import io.skerry.s3.header.StatusHeaders;
import io.skerry.s3.http.Exchange;
import io.skerry.s3.http.Response;
import io.skerry.s3.protocol.Query;
import io.skerry.s3.protocol.RequestUri;
import io.skerry.s3.protocol.Resource;
import io.skerry.s3.xml.XmlWriter;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A request, who sent it, and the ways to answer it. */
public final class S3Request {
    public static final String ID_HEADER = "x-amz-request-id";
    public static final String XML = "application/xml";

    private final Site site;
    private final String id;
    private final Exchange exchange;
    private final RequestUri uri;
    private final Resource resource;
    private final HttpHeaders headers;
    private final Signer signer;
    private @Nullable Store store;

    public S3Request(Site site, String id, Exchange exchange, RequestUri uri, Resource resource, Signer signer) {
        this(site, id, exchange, uri, resource, exchange.headers(), signer);
    }

    private S3Request(Site site, String id, Exchange exchange, RequestUri uri, Resource resource, HttpHeaders headers,
            Signer signer) {
        this.site = site;
        this.id = id;
        this.exchange = exchange;
        this.uri = uri;
        this.resource = resource;
        this.headers = headers;
        this.signer = signer;
    }

    /** The request that a form stands for. Its own headers count for nothing, because no policy covers them. */
    S3Request asForm(String key, HttpHeaders fields, Signer formSigner) {
        return new S3Request(site, id, exchange, uri, new Resource(bucket(), key), fields, formSigner);
    }

    Site site() {
        return site;
    }

    String id() {
        return id;
    }

    Exchange exchange() {
        return exchange;
    }

    RequestUri uri() {
        return uri;
    }

    Query query() {
        return uri.query();
    }

    Signer signer() {
        return signer;
    }

    String bucket() {
        return resource.bucket();
    }

    String key() {
        return resource.key();
    }

    ObjectRef object() {
        return new ObjectRef(bucket(), key(), query().get("versionId"));
    }

    Store store() {
        if (store == null) {
            Caller caller = signer.caller();
            Facts facts = new RequestFacts(this);
            store = caller == null ? site.keyring().anonymous(facts) : caller.store(facts);
        }
        return store;
    }

    /** Null if the request is anonymous. */
    @Nullable
    String tenant() {
        Caller caller = signer.caller();
        return caller == null ? null : caller.tenant();
    }

    /** Asks for no permission, so it is to be shown only once the store has allowed the request. */
    String bucketOwner() {
        return site.keyring().profileOf(bucket()).tenant();
    }

    HttpHeaders headers() {
        return headers;
    }

    @Nullable
    String header(String name) {
        return headers.get(name);
    }

    /** Where the client sent the request, without its query. */
    String url() {
        return (site.isSecure() ? "https://" : "http://") + exchange.headers().get("host", "") + uri.rawPath();
    }

    Payload payload() {
        return new Payload(exchange, signer, true);
    }

    Response respond(int status) {
        return exchange.respond(status).header(ID_HEADER, id);
    }

    Response respondWritten(int status, ObjectInfo object) {
        return StatusHeaders.afterWrite(object.status(), headers, respond(status));
    }

    /** Starts a response about an upload or a part. */
    Response respondSealed(Encryption encryption) {
        Response response = respond(200);
        EncryptionHeaders.write(encryption, headers, response);
        return response;
    }

    void reply(XmlWriter document) throws IOException {
        reply(respond(200), document);
    }

    void reply(Response response, XmlWriter document) throws IOException {
        response.header("Content-Type", XML).send(document.finish());
    }
}
