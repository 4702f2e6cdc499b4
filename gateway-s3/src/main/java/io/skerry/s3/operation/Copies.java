package io.skerry.s3.operation;

import io.skerry.api.ChecksumAlgorithm;
import io.skerry.api.ObjectInfo;
import io.skerry.api.ObjectMetadata;
import io.skerry.api.ObjectReader;
import io.skerry.api.PartInfo;
import io.skerry.s3.http.Dates;
import io.skerry.s3.protocol.ByteRange;
import io.skerry.s3.protocol.Checksums;
import io.skerry.s3.protocol.ETags;
import io.skerry.s3.protocol.Query;
import io.skerry.s3.protocol.Resource;
import io.skerry.s3.protocol.S3Error;
import io.skerry.s3.protocol.Uris;
import io.skerry.s3.xml.XmlWriter;
import java.io.IOException;
import java.time.Instant;

/** CopyObject and UploadPartCopy. The source's conditions are judged on the very state that is copied. */
public final class Copies {
    public static final String SOURCE_HEADER = "x-amz-copy-source";

    private Copies() {}

    static void copyObject(S3Request request) throws IOException {
        Resource source = source(request);
        boolean replace = replacesMetadata(request);
        ChecksumAlgorithm checksum = Checksums.named(request.header(Checksums.ALGORITHM_HEADER));
        if (source.equals(request.resource()) && !replace && checksum == null
                && request.header("x-amz-storage-class") == null
                && request.header(RequestFeatures.ENCRYPTION) == null) {
            throw S3Error.INVALID_REQUEST
                    .because("Copying an object onto itself must change its metadata or checksum.");
        }
        if (request.header("x-amz-copy-source-range") != null) {
            throw S3Error.INVALID_ARGUMENT.because("Only a part can be copied from a range.");
        }
        ObjectInfo copy;
        try (ObjectReader reader = request.store().objects().open(source.bucket(), source.key())) {
            requireConditions(request, reader.info());
            ObjectMetadata metadata = replace ? MetadataHeaders.read(request.headers()) : reader.info().metadata();
            copy = request.store().objects().copy(reader, request.bucket(), request.key(), metadata,
                    Conditions.ofWrite(request.headers()), checksum);
        }
        XmlWriter xml = result("CopyObjectResult", copy.etag(), copy.modified());
        Fragments.checksumAndType(xml, copy.checksum());
        request.reply(request.respondAboutObject(200), xml);
    }

    static void copyPart(S3Request request) throws IOException {
        Resource source = source(request);
        int number = Uploads.partNumber(request);
        String header = request.header("x-amz-copy-source-range");
        PartInfo part;
        try (ObjectReader reader = request.store().objects().open(source.bucket(), source.key())) {
            requireConditions(request, reader.info());
            long size = reader.info().size();
            ByteRange range = header == null ? new ByteRange(0, size) : ByteRange.ofCopySource(header, size);
            part = request.store().uploads().copyPart(Uploads.upload(request), number, reader, range.offset(),
                    range.length());
        }
        XmlWriter xml = result("CopyPartResult", part.etag(), part.modified());
        Fragments.checksum(xml, part.checksum());
        request.reply(request.respondAboutObject(200), xml);
    }

    private static Resource source(S3Request request) {
        String header = request.headers().get(SOURCE_HEADER, "");
        int version = header.lastIndexOf("?versionId=");
        if (version >= 0) {
            RequestFeatures.requireNullVersion(Query.parse(header.substring(version + 1)).get("versionId"));
        }
        // Some clients encode this header as they would a parameter, with a plus sign for a space.
        String path = Uris.decodeParameter(version < 0 ? header : header.substring(0, version));
        Resource source = Resource.ofPath(path.startsWith("/") ? path : "/" + path);
        if (source.key().isEmpty()) {
            throw S3Error.INVALID_ARGUMENT.because(SOURCE_HEADER + " must have the form bucket/key.");
        }
        String owner = request.header("x-amz-source-expected-bucket-owner");
        if (owner != null) {
            RequestFeatures.requireOwner(request.store(), source.bucket(), owner);
        }
        return source;
    }

    private static boolean replacesMetadata(S3Request request) {
        return switch (request.headers().get("x-amz-metadata-directive", "COPY")) {
            case "COPY" -> false;
            case "REPLACE" -> true;
            default -> throw S3Error.INVALID_ARGUMENT.because("x-amz-metadata-directive must be COPY or REPLACE.");
        };
    }

    private static void requireConditions(S3Request request, ObjectInfo source) {
        if (Conditions.OF_COPY_SOURCE.judge(request.headers(), source) != Conditions.Verdict.PROCEED) {
            throw Conditions.failed();
        }
    }

    private static XmlWriter result(String root, String etag, Instant modified) {
        return XmlWriter.document(root).element("LastModified", Dates.iso(modified)).element("ETag", ETags.quote(etag));
    }
}
