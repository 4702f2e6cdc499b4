package io.skerry.server.blob;

import io.skerry.server.disk.DiskFile;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** One file of records. Only {@link Segments} changes it. */
final class Segment {
    static final String SUFFIX = ".seg";

    final int number;
    volatile long sizeBytes;
    /** The records that the index points at, headers included. */
    volatile long liveBytes;

    /** Guarded by the {@link Segments}. */
    int pins;
    /** Open for reading while pinned, and for a while after. */
    volatile @Nullable DiskFile file;

    Segment(int number) {
        this.number = number;
    }

    static String fileName(int number) {
        return HexFormat.of().toHexDigits(number) + SUFFIX;
    }

    long deadBytes() {
        return sizeBytes - liveBytes;
    }

    boolean isMostlyDead() {
        return liveBytes * 2 < sizeBytes;
    }

    @Override
    public String toString() {
        return fileName(number);
    }
}
