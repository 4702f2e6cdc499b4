package io.skerry.system.history;

import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.function.Supplier;

/**
 * Where a node serves S3 and NFS.
 *
 * @param clockOffset how far its clock is ahead now
 */
public record Gateway(String name, InetSocketAddress s3, InetSocketAddress nfs, Supplier<Duration> clockOffset) {}
