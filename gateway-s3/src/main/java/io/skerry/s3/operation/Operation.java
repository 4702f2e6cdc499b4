package io.skerry.s3.operation;

/** Every operation that the gateway answers. */
public enum Operation {
    LIST_BUCKETS("ListBuckets"),
    CREATE_BUCKET("CreateBucket"),
    HEAD_BUCKET("HeadBucket"),
    DELETE_BUCKET("DeleteBucket"),
    GET_BUCKET_LOCATION("GetBucketLocation"),
    GET_BUCKET_VERSIONING("GetBucketVersioning"),
    GET_BUCKET_ACL("GetBucketAcl"),
    /** Any of the configurations that a bucket cannot have. */
    GET_BUCKET_CONFIGURATION("GetBucketConfiguration"),
    LIST_OBJECTS("ListObjects"),
    LIST_OBJECTS_V2("ListObjectsV2"),
    LIST_OBJECT_VERSIONS("ListObjectVersions"),
    GET_OBJECT("GetObject"),
    HEAD_OBJECT("HeadObject"),
    GET_OBJECT_ACL("GetObjectAcl"),
    GET_OBJECT_TAGGING("GetObjectTagging"),
    PUT_OBJECT("PutObject"),
    COPY_OBJECT("CopyObject"),
    DELETE_OBJECT("DeleteObject"),
    DELETE_OBJECTS("DeleteObjects"),
    CREATE_MULTIPART_UPLOAD("CreateMultipartUpload"),
    UPLOAD_PART("UploadPart"),
    UPLOAD_PART_COPY("UploadPartCopy"),
    COMPLETE_MULTIPART_UPLOAD("CompleteMultipartUpload"),
    ABORT_MULTIPART_UPLOAD("AbortMultipartUpload"),
    LIST_PARTS("ListParts"),
    LIST_MULTIPART_UPLOADS("ListMultipartUploads");

    private final String awsName;

    Operation(String awsName) {
        this.awsName = awsName;
    }

    public String awsName() {
        return awsName;
    }
}
