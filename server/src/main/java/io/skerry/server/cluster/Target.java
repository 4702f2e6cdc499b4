package io.skerry.server.cluster;

/** A piece that is to be written, and where. */
public record Target(Site site, int number) {}
