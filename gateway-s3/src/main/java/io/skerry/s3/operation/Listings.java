package io.skerry.s3.operation;

import io.skerry.api.Checksum;
import io.skerry.api.ChecksumPlan;
import io.skerry.api.ListQuery;
import io.skerry.api.ObjectInfo;
import io.skerry.api.Page;
import io.skerry.s3.http.Dates;
import io.skerry.s3.protocol.ETags;
import io.skerry.s3.protocol.Query;
import io.skerry.s3.protocol.S3Error;
import io.skerry.s3.xml.XmlWriter;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** ListObjects, ListObjectsV2 and ListObjectVersions. */
final class Listings {
    private final ListQuery query;
    private final Page<ObjectInfo> page;
    private final ListingDocument document;
    private final XmlWriter xml;

    private Listings(String root, S3Request request, String after) {
        query = ListingDocument.query(request, after, "max-keys");
        page = request.store().objects().list(request.bucket(), query);
        document = new ListingDocument(root, request, query, page);
        xml = document.xml().element("Name", request.bucket()).element("MaxKeys", query.limit());
    }

    static void objects(S3Request request) throws IOException {
        Listings listing = new Listings("ListBucketResult", request, request.query().getOrEmpty("marker"));
        listing.document.name("Marker", listing.query.after());
        listing.document.name("NextMarker", listing.page.next());
        request.reply(listing.withEntries(false, request.bucketOwner()));
    }

    static void objectsV2(S3Request request) throws IOException {
        Query parameters = request.query();
        if (!parameters.getOrEmpty("list-type").equals("2")) {
            throw S3Error.INVALID_ARGUMENT.because("The only list-type is 2.");
        }
        String token = parameters.getOrEmpty("continuation-token");
        Listings listing = new Listings("ListBucketResult", request,
                token.isEmpty() ? parameters.getOrEmpty("start-after") : ContinuationTokens.nameIn(token));
        listing.xml.element("KeyCount", listing.page.entries().size() + listing.page.commonPrefixes().size())
                .element("ContinuationToken", parameters.get("continuation-token"))
                .element("NextContinuationToken", ContinuationTokens.after(listing.page.next()));
        listing.document.name("StartAfter", parameters.get("start-after"));
        boolean withOwner = Boolean.parseBoolean(parameters.get("fetch-owner"));
        request.reply(listing.withEntries(false, withOwner ? request.bucketOwner() : null));
    }

    /** Each object has one version, so the version marker adds nothing to the key marker. */
    static void versions(S3Request request) throws IOException {
        String keyMarker = request.query().getOrEmpty("key-marker");
        String versionMarker = request.query().getOrEmpty("version-id-marker");
        if (!versionMarker.isEmpty()) {
            RequestFeatures.requireNullVersion(versionMarker);
            if (keyMarker.isEmpty()) {
                throw S3Error.INVALID_ARGUMENT.because("A version-id-marker needs a key-marker.");
            }
        }
        Listings listing = new Listings("ListVersionsResult", request, keyMarker);
        listing.document.name("KeyMarker", keyMarker);
        listing.document.name("NextKeyMarker", listing.page.next());
        listing.xml.element("VersionIdMarker", versionMarker)
                .element("NextVersionIdMarker", listing.page.next() == null ? null : RequestFeatures.NULL_VERSION);
        request.reply(listing.withEntries(true, request.bucketOwner()));
    }

    private XmlWriter withEntries(boolean asVersions, @Nullable String owner) {
        for (ObjectInfo object : page.entries()) {
            xml.start(asVersions ? "Version" : "Contents");
            document.name("Key", object.key());
            if (asVersions) {
                xml.element("VersionId", RequestFeatures.NULL_VERSION).element("IsLatest", true);
            }
            xml.element("LastModified", Dates.iso(object.modified()))
                    .element("ETag", ETags.quote(object.etag()))
                    .element("Size", object.size())
                    .element("StorageClass", Fragments.STORAGE_CLASS);
            Checksum checksum = object.checksum();
            Fragments.plan(xml,
                    checksum == null ? null : new ChecksumPlan(checksum.algorithm(), checksum.parts() == 0));
            if (owner != null) {
                Fragments.person(xml, "Owner", owner);
            }
            xml.end();
        }
        return document.withCommonPrefixes(page);
    }
}
