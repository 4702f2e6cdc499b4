package io.skerry.server.codec;

/** Stored bytes that this build cannot read. The message is one line for an operator. */
public final class FormatException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final boolean newer;

    public FormatException(String message) {
        this(message, false);
    }

    private FormatException(String message, boolean newer) {
        super(message);
        this.newer = newer;
    }

    public static FormatException newer(String message) {
        return new FormatException(message, true);
    }

    /** Whether a later build wrote the bytes, which must then not be replaced as damaged ones may be. */
    public boolean isNewer() {
        return newer;
    }

    /** For a value whose own type has refused it. */
    public static FormatException impossible(RuntimeException refusal) {
        return new FormatException("A stored value is impossible. " + refusal.getMessage());
    }

    /** Versions count from 1. */
    public static void checkVersion(String format, int found, int supported) {
        if (found > supported) {
            throw newer("The " + format + " has format version " + found + ", and this build reads up to "
                    + supported + ": run a newer Skerry");
        }
        if (found < 1) {
            throw new FormatException("The " + format + " is damaged: it has no format version");
        }
    }
}
