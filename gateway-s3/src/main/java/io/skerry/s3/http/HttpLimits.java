package io.skerry.s3.http;

import java.time.Duration;

/**
 * What one server may hold, and how long it waits for a client.
 *
 * @param connections open connections; further ones are refused
 * @param sharedBufferBytes what all connections together may buffer before each falls back to a few small buffers
 * @param idle the wait for the whole head of the next request
 * @param stall the wait for a client to send or take more of a body
 * @param shutdown what running requests are given to finish when the server closes
 */
public record HttpLimits(int connections, long sharedBufferBytes, Duration idle, Duration stall, Duration shutdown) {
    /** The idle time is above those of the common clients' pools, so that the client is the one to close. */
    public static final HttpLimits DEFAULT = new HttpLimits(2048, 32 << 20, Duration.ofSeconds(120),
            Duration.ofSeconds(60), Duration.ofSeconds(10));

    /** The request line, and all the headers together, may each be this long. */
    public static final int HEAD_BYTES = 16 << 10;
}
