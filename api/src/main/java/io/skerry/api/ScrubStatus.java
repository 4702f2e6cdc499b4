package io.skerry.api;

import java.time.Instant;

/**
 * The latest scrub, which reads and checks every piece.
 *
 * @param number counts the scrubs. The founding of the cluster stands for scrub 0.
 * @param progress from 0 to 1
 * @param damagedPieces found damaged or missing, and queued for repair
 * @param skippedPieces on a node or device that did not answer
 */
public record ScrubStatus(long number, Instant started, boolean finished, double progress, long checkedBytes,
        long damagedPieces, long skippedPieces) {}
