package io.skerry.s3.operation;

import io.skerry.api.BucketInfo;
import io.skerry.api.BucketSettings;
import io.skerry.api.Limits;
import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.s3.http.Dates;
import io.skerry.s3.protocol.Query;
import io.skerry.s3.protocol.S3Error;
import io.skerry.s3.xml.XmlParser;
import io.skerry.s3.xml.XmlWriter;
import java.io.IOException;
import java.util.List;
import java.util.Set;

/** CreateBucket, HeadBucket, DeleteBucket and ListBuckets. */
final class Buckets {
    static final String REGION = "us-east-1";

    private static final int CONFIGURATION_BYTES = 16 << 10;

    private Buckets() {}

    /** Any location is accepted, as any region is in a signature: clients send the one they are set up for. */
    static void create(S3Request request) throws IOException {
        byte[] configuration = request.payload().readAll(CONFIGURATION_BYTES);
        if (configuration.length > 0) {
            XmlParser.parse(configuration, "CreateBucketConfiguration").allowOnly(Set.of("LocationConstraint"));
        }
        try {
            request.store().buckets().create(request.bucket(), BucketSettings.DEFAULT);
        } catch (StoreException e) {
            // In us-east-1, creating one's own bucket again succeeds and changes nothing.
            if (e.refusal() != Refusal.BUCKET_EXISTS || !isOwn(request)) {
                throw e;
            }
        }
        request.respond(200).header("Location", "/" + request.bucket()).send();
    }

    static void head(S3Request request) throws IOException {
        request.store().buckets().get(request.bucket());
        request.respond(200).header("x-amz-bucket-region", REGION).send();
    }

    static void delete(S3Request request) throws IOException {
        request.store().buckets().delete(request.bucket());
        request.respond(204).send();
    }

    static void list(S3Request request) throws IOException {
        Query query = request.query();
        int limit = query.count("max-buckets", Limits.BUCKETS);
        if (limit < 1 || limit > Limits.BUCKETS) {
            throw S3Error.INVALID_ARGUMENT.because("max-buckets must be from 1 to " + Limits.BUCKETS + ".");
        }
        String prefix = query.getOrEmpty("prefix");
        String after = ContinuationTokens.nameIn(query.getOrEmpty("continuation-token"));
        boolean inRegion = !query.has("bucket-region") || REGION.equals(query.get("bucket-region"));
        List<BucketInfo> matching = request.store().buckets().list().stream()
                .filter(bucket -> inRegion && bucket.name().startsWith(prefix) && bucket.name().compareTo(after) > 0)
                .toList();

        XmlWriter xml = XmlWriter.document("ListAllMyBucketsResult");
        Fragments.person(xml, "Owner", request.tenant());
        xml.start("Buckets");
        for (BucketInfo bucket : matching.subList(0, Math.min(limit, matching.size()))) {
            xml.start("Bucket").element("Name", bucket.name()).element("CreationDate", Dates.iso(bucket.created()))
                    .element("BucketRegion", REGION).end();
        }
        xml.end().element("Prefix", query.get("prefix"));
        if (matching.size() > limit) {
            xml.element("ContinuationToken", ContinuationTokens.after(matching.get(limit - 1).name()));
        }
        request.reply(xml);
    }

    private static boolean isOwn(S3Request request) {
        try {
            return request.bucketOwner().equals(request.tenant());
        } catch (StoreException e) {
            if (e.refusal() == Refusal.DENIED || e.refusal() == Refusal.NO_SUCH_BUCKET) {
                return false;
            }
            throw e;
        }
    }
}
