package io.skerry.s3.operation;

import io.skerry.api.ObjectInfo;
import io.skerry.api.PartInfo;
import io.skerry.api.Writer;
import io.skerry.s3.body.Payload;
import io.skerry.s3.http.Response;
import io.skerry.s3.protocol.ETags;
import java.io.IOException;

/**
 * PutObject and UploadPart. The body is first read, and so 100 Continue sent, after the store has accepted the write.
 * Any failure closes the writer uncommitted, which publishes nothing.
 */
final class Writes {
    private Writes() {}

    static void putObject(S3Request request) throws IOException {
        Payload payload = request.payload();
        ObjectInfo object;
        try (Writer<ObjectInfo> writer = request.store().objects().put(request.bucket(), request.key(),
                MetadataHeaders.read(request.headers()), Conditions.ofWrite(request.headers()), payload.options())) {
            object = payload.commitTo(writer);
        }
        Response response = request.respondAboutObject(200).header("ETag", ETags.quote(object.etag()));
        Fragments.checksum(response, object.checksum());
        Fragments.checksumType(response, object.checksum());
        response.send();
    }

    static void uploadPart(S3Request request) throws IOException {
        Payload payload = request.payload();
        PartInfo part;
        try (Writer<PartInfo> writer = request.store().uploads().putPart(Uploads.upload(request),
                Uploads.partNumber(request), payload.options())) {
            part = payload.commitTo(writer);
        }
        Response response = request.respondAboutObject(200).header("ETag", ETags.quote(part.etag()));
        Fragments.checksum(response, part.checksum());
        response.send();
    }
}
