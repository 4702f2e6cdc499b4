package io.skerry.s3.operation;

import io.netty.handler.codec.http.HttpHeaders;
import io.skerry.api.Store;
import io.skerry.s3.auth.Signer;
import io.skerry.s3.body.Payload;
import io.skerry.s3.http.Exchange;
import io.skerry.s3.http.Response;
import io.skerry.s3.protocol.Query;
import io.skerry.s3.protocol.Resource;
import io.skerry.s3.xml.XmlWriter;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** An authenticated request, and the ways to answer it. */
public record S3Request(String id, Exchange exchange, Resource resource, Query query, Signer signer) {
    public static final String ID_HEADER = "x-amz-request-id";
    public static final String XML = "application/xml";

    String bucket() {
        return resource.bucket();
    }

    String key() {
        return resource.key();
    }

    Store store() {
        return signer.caller().store();
    }

    String tenant() {
        return signer.caller().tenant();
    }

    /** The tenant that owns the bucket and everything in it. Refuses if there is no such bucket. */
    String bucketOwner() {
        return store().buckets().get(bucket()).tenant();
    }

    HttpHeaders headers() {
        return exchange.headers();
    }

    @Nullable
    String header(String name) {
        return exchange.headers().get(name);
    }

    Payload payload() {
        return new Payload(exchange, signer, true);
    }

    Response respond(int status) {
        return exchange.respond(status).header(ID_HEADER, id);
    }

    /** Starts a response about an object's contents, which are always encrypted. */
    Response respondAboutObject(int status) {
        return respond(status).header(RequestFeatures.ENCRYPTION, RequestFeatures.AES256);
    }

    void reply(XmlWriter document) throws IOException {
        reply(respond(200), document);
    }

    void reply(Response response, XmlWriter document) throws IOException {
        response.header("Content-Type", XML).send(document.finish());
    }
}
