package io.skerry.benchmarks.nfs;

import java.net.InetSocketAddress;

/** Where a directory can be mounted from. Its path is its name, after a slash. */
public record NfsExport(InetSocketAddress nfs, InetSocketAddress mount, String name) {}
