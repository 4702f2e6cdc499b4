/**
 * A client for other S3 stores, for imports and backups. It needs a few calls, so it is written on the JDK's HTTP client:
 * the AWS SDK would add some thirty jars to every node, and defaults that look for keys and regions on the network.
 */
@NullMarked
package io.skerry.cli.s3;

import org.jspecify.annotations.NullMarked;
