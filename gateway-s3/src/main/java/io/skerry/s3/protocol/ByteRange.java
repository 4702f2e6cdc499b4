package io.skerry.s3.protocol;

import org.jspecify.annotations.Nullable;

/** A run of bytes within an object. */
public record ByteRange(long offset, long length) {
    private static final String UNIT = "bytes=";

    /** Reads a Range header. Returns null for one that S3 ignores: malformed, or naming several ranges. */
    public static @Nullable ByteRange ofHeader(String header, long size) {
        int dash = header.indexOf('-');
        if (!Text.startsWithIgnoreCase(header, UNIT) || dash < 0) {
            return null;
        }
        String from = header.substring(UNIT.length(), dash);
        String to = header.substring(dash + 1);
        long first;
        long last = Long.MAX_VALUE;
        if (from.isEmpty()) {
            long suffix = Text.natural(to);
            first = suffix == Text.NOT_A_NUMBER ? suffix : Math.max(0, size - suffix);
        } else {
            first = Text.natural(from);
            last = to.isEmpty() ? last : Text.natural(to);
        }
        if (first == Text.NOT_A_NUMBER || last < first) {
            return null;
        }
        if (first >= size) {
            throw outside(size);
        }
        return new ByteRange(first, Math.min(last, size - 1) - first + 1);
    }

    /** Reads x-amz-copy-source-range, which must name both ends and lie within the source. */
    public static ByteRange ofCopySource(String header, long size) {
        int dash = header.indexOf('-');
        if (header.startsWith(UNIT) && dash >= 0) {
            long first = Text.natural(header.substring(UNIT.length(), dash));
            long last = Text.natural(header.substring(dash + 1));
            if (first != Text.NOT_A_NUMBER && last >= first) {
                if (last >= size) {
                    throw outside(size);
                }
                return new ByteRange(first, last - first + 1);
            }
        }
        throw S3Error.INVALID_ARGUMENT.because("x-amz-copy-source-range must have the form bytes=first-last.");
    }

    public String contentRange(long size) {
        return "bytes " + offset + "-" + (offset + length - 1) + "/" + size;
    }

    private static S3Exception outside(long size) {
        return S3Error.INVALID_RANGE.because("The range is not within the object's " + size + " bytes.");
    }
}
