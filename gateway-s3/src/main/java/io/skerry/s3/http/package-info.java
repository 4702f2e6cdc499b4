/**
 * An HTTP/1.1 server whose handlers block. Netty's event loops only move bytes; each connection has one virtual thread
 * that parses its requests and answers them in order. It knows nothing of S3.
 */
@NullMarked
package io.skerry.s3.http;

import org.jspecify.annotations.NullMarked;
