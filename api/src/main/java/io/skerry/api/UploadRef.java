package io.skerry.api;

/** Names a multipart upload. */
public record UploadRef(String bucket, String key, String id) {}
