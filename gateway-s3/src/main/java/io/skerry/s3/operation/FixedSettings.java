package io.skerry.s3.operation;

import static java.util.Objects.requireNonNull;

import io.skerry.s3.protocol.S3Error;
import io.skerry.s3.xml.XmlWriter;
import java.io.IOException;
import java.util.Map;

/** Reads of settings that cannot be changed. Clients ask for them in passing, and each has a true answer. */
final class FixedSettings {
    private static final Map<String, S3Error> ABSENT_CONFIGURATIONS = Map.of(
            "cors", S3Error.NO_SUCH_CORS_CONFIGURATION,
            "lifecycle", S3Error.NO_SUCH_LIFECYCLE_CONFIGURATION,
            "object-lock", S3Error.NO_SUCH_OBJECT_LOCK_CONFIGURATION,
            "ownershipControls", S3Error.NO_SUCH_OWNERSHIP_CONTROLS,
            "policy", S3Error.NO_SUCH_BUCKET_POLICY,
            "publicAccessBlock", S3Error.NO_SUCH_PUBLIC_ACCESS_BLOCK,
            "replication", S3Error.NO_SUCH_REPLICATION_CONFIGURATION,
            "tagging", S3Error.NO_SUCH_TAG_SET,
            "website", S3Error.NO_SUCH_WEBSITE_CONFIGURATION);
    private static final String CANONICAL_USER = " xmlns:xsi=\"http://www.w3.org/2001/XMLSchema-instance\""
            + " xsi:type=\"CanonicalUser\"";

    private FixedSettings() {}

    static boolean isAbsentConfiguration(String subResource) {
        return ABSENT_CONFIGURATIONS.containsKey(subResource);
    }

    static void absentConfiguration(S3Request request) {
        request.store().buckets().get(request.bucket());
        String name = ABSENT_CONFIGURATIONS.keySet().stream().filter(request.query()::has).findAny().orElseThrow();
        throw requireNonNull(ABSENT_CONFIGURATIONS.get(name)).because("The bucket has no " + name + " configuration.");
    }

    /** S3 spells us-east-1 as the empty location. */
    static void location(S3Request request) throws IOException {
        request.store().buckets().get(request.bucket());
        request.reply(XmlWriter.document("LocationConstraint"));
    }

    /** No status means that versioning was never enabled. */
    static void versioning(S3Request request) throws IOException {
        request.store().buckets().get(request.bucket());
        request.reply(XmlWriter.document("VersioningConfiguration"));
    }

    static void bucketAcl(S3Request request) throws IOException {
        String owner = request.bucketOwner();
        XmlWriter xml = XmlWriter.document("AccessControlPolicy");
        Fragments.person(xml, "Owner", owner);
        xml.start("AccessControlList").start("Grant");
        xml.start("Grantee", CANONICAL_USER).element("ID", owner).element("DisplayName", owner).end();
        request.reply(xml.element("Permission", "FULL_CONTROL"));
    }

    static void objectAcl(S3Request request) throws IOException {
        request.store().objects().head(request.bucket(), request.key());
        bucketAcl(request);
    }

    static void objectTagging(S3Request request) throws IOException {
        request.store().objects().head(request.bucket(), request.key());
        request.reply(XmlWriter.document("Tagging").start("TagSet"));
    }
}
