package io.skerry.s3.operation;

import io.skerry.api.BodyOptions;
import io.skerry.api.Checksum;
import io.skerry.api.ChecksumAlgorithm;
import io.skerry.api.ChecksumPlan;
import io.skerry.api.CompletedPart;
import io.skerry.api.Limits;
import io.skerry.api.ObjectInfo;
import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.api.UploadInfo;
import io.skerry.api.UploadRef;
import io.skerry.s3.body.Payload;
import io.skerry.s3.header.EncryptionHeaders;
import io.skerry.s3.header.MetadataHeaders;
import io.skerry.s3.header.StatusHeaders;
import io.skerry.s3.http.Response;
import io.skerry.s3.protocol.Checksums;
import io.skerry.s3.protocol.ETags;
import io.skerry.s3.protocol.S3Error;
import io.skerry.s3.protocol.Text;
import io.skerry.s3.xml.XmlElement;
import io.skerry.s3.xml.XmlParser;
import io.skerry.s3.xml.XmlWriter;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** CreateMultipartUpload, CompleteMultipartUpload and AbortMultipartUpload. */
final class Uploads {
    private static final String SIZE_HEADER = "x-amz-mp-object-size";
    private static final Set<String> PART_FIELDS = Stream
            .concat(Stream.of("PartNumber", "ETag", "Size", "LastModified"),
                    Checksums.ALGORITHMS.stream().map(Checksums::element))
            .collect(Collectors.toUnmodifiableSet());

    private Uploads() {}

    static UploadRef upload(S3Request request) {
        return new UploadRef(request.bucket(), request.key(), request.query().getOrEmpty("uploadId"),
                EncryptionHeaders.customerKey(request.headers()));
    }

    static int partNumber(S3Request request) {
        return partNumber(request.query().getOrEmpty("partNumber"));
    }

    private static int partNumber(String text) {
        long number = Text.natural(text);
        if (number < 1 || number > Limits.PARTS) {
            throw S3Error.INVALID_ARGUMENT.because("A part number must be from 1 to " + Limits.PARTS + ".");
        }
        return (int) number;
    }

    static void create(S3Request request) throws IOException {
        ChecksumPlan plan = plan(request);
        UploadInfo upload = request.store().uploads().create(request.bucket(), request.key(),
                MetadataHeaders.read(request.headers()), StatusHeaders.read(request.headers()), plan);
        Response response = request.respondSealed(upload.encryption());
        if (plan != null) {
            response.header(Checksums.ALGORITHM_HEADER, plan.algorithm().name())
                    .header(Checksums.TYPE_HEADER, Checksums.type(plan));
        }
        request.reply(response, XmlWriter.document("InitiateMultipartUploadResult").element("Bucket", request.bucket())
                .element("Key", request.key()).element("UploadId", upload.id()));
    }

    /** Here a checksum header describes the object, not the request's body. */
    static void complete(S3Request request) throws IOException {
        byte[] body = new Payload(request.exchange(), request.signer(), false).readAll(Payload.DOCUMENT_BYTES);
        List<CompletedPart> parts = partsIn(body);
        checkChecksumType(request);
        String size = request.header(SIZE_HEADER);
        ObjectInfo object = request.store().uploads().complete(upload(request), parts,
                Conditions.ofWrite(request.headers()), Checksums.in(request.headers()),
                size == null ? BodyOptions.UNKNOWN_SIZE : Text.natural(SIZE_HEADER, size));

        XmlWriter xml = XmlWriter.document("CompleteMultipartUploadResult")
                .element("Location", request.url())
                .element("Bucket", request.bucket())
                .element("Key", request.key())
                .element("ETag", ETags.quote(object.etag()));
        Fragments.checksumAndType(xml, object.checksum());
        request.reply(request.respondWritten(200, object), xml);
    }

    static void abort(S3Request request) throws IOException {
        request.store().uploads().abort(upload(request));
        request.respond(204).send();
    }

    /** An upload's plan never changes, so this need not be in one step with the completion. */
    private static void checkChecksumType(S3Request request) {
        String type = request.header(Checksums.TYPE_HEADER);
        if (type == null) {
            return;
        }
        if (!type.equalsIgnoreCase(Checksums.FULL_OBJECT) && !type.equalsIgnoreCase(Checksums.COMPOSITE)) {
            throw S3Error.INVALID_REQUEST.because(
                    Checksums.TYPE_HEADER + " must be " + Checksums.FULL_OBJECT + " or " + Checksums.COMPOSITE + ".");
        }
        ChecksumPlan plan;
        try {
            plan = request.store().uploads().listParts(upload(request), 0, 0).upload().checksum();
        } catch (StoreException e) {
            // This may repeat a completion that succeeded, or come from a key that may write but not list parts.
            if (e.refusal() == Refusal.NO_SUCH_UPLOAD || e.refusal() == Refusal.DENIED) {
                return;
            }
            throw e;
        }
        if (plan == null || !type.equalsIgnoreCase(Checksums.type(plan))) {
            throw S3Error.BAD_DIGEST.because("The upload was not created with a " + type + " checksum.");
        }
    }

    private static @Nullable ChecksumPlan plan(S3Request request) {
        ChecksumAlgorithm algorithm = Checksums.named(request.header(Checksums.ALGORITHM_HEADER));
        String type = request.header(Checksums.TYPE_HEADER);
        if (algorithm == null) {
            if (type != null) {
                throw S3Error.INVALID_REQUEST
                        .because(Checksums.TYPE_HEADER + " needs " + Checksums.ALGORITHM_HEADER + ".");
            }
            return null;
        }
        boolean onlyFullObject = algorithm == ChecksumAlgorithm.CRC64NVME;
        if (type == null) {
            return new ChecksumPlan(algorithm, onlyFullObject);
        }
        if (type.equalsIgnoreCase(Checksums.FULL_OBJECT) && algorithm.isCrc()) {
            return new ChecksumPlan(algorithm, true);
        }
        if (type.equalsIgnoreCase(Checksums.COMPOSITE) && !onlyFullObject) {
            return new ChecksumPlan(algorithm, false);
        }
        throw S3Error.INVALID_REQUEST.because("The checksum type " + type + " cannot be used with " + algorithm + ".");
    }

    static List<CompletedPart> partsIn(byte[] document) {
        List<CompletedPart> parts = XmlParser.parse(document, "CompleteMultipartUpload").all("Part").stream()
                .map(Uploads::completedPart).toList();
        if (parts.isEmpty() || parts.size() > Limits.PARTS) {
            throw S3Error.MALFORMED_XML.because("An upload is completed with 1 to " + Limits.PARTS + " parts.");
        }
        return parts;
    }

    private static CompletedPart completedPart(XmlElement part) {
        part.allowOnly(PART_FIELDS);
        Checksum checksum = null;
        for (ChecksumAlgorithm algorithm : Checksums.ALGORITHMS) {
            String text = part.optional(Checksums.element(algorithm));
            if (text != null && !text.isBlank()) {
                if (checksum != null) {
                    throw S3Error.INVALID_PART.because("A part may be listed with only one checksum.");
                }
                checksum = Checksums.parse(algorithm, text.strip());
            }
        }
        return new CompletedPart(partNumber(part.required("PartNumber").strip()), ETags.unquote(part.required("ETag")),
                checksum);
    }
}
