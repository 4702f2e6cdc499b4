package io.skerry.server.codec;

/** Stored bytes that this build cannot read. The message is one line for an operator. */
public final class FormatException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public FormatException(String message) {
        super(message);
    }

    /** Versions count from 1. */
    public static void checkVersion(String format, int found, int supported) {
        if (found > supported) {
            throw new FormatException("The " + format + " has format version " + found + ", and this build reads up to "
                    + supported + ": run a newer Skerry");
        }
        if (found < 1) {
            throw new FormatException("The " + format + " is damaged: it has no format version");
        }
    }
}
