package io.skerry.api;

/**
 * How a multipart object's checksum is made from those of its parts.
 *
 * @param fullObject true for the checksum of the whole body, which only CRCs allow; false for the checksum of the
 *        parts' checksums
 */
public record ChecksumPlan(ChecksumAlgorithm algorithm, boolean fullObject) {}
