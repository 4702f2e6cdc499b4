package io.skerry.api;

/** The holder of an access key. The tenant's name is also its owner id in S3. */
public record Caller(Credentials credentials, String tenant, Store store) {}
