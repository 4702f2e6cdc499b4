package io.skerry.cli;

/** One line of a terminal's standard error, which is redrawn in place. For one thread at a time. */
final class StatusLine implements AutoCloseable {
    /** A line that wraps cannot be redrawn. */
    private static final int COLUMNS = 79;
    private static final String ERASE = "\r\033[K";

    private final boolean wanted;
    private boolean isShown;

    StatusLine(boolean wanted) {
        this.wanted = wanted;
    }

    void show(String text) {
        if (wanted) {
            System.err.print(ERASE + text.substring(0, Math.min(text.length(), COLUMNS)));
            isShown = true;
        }
    }

    /** Takes the line away, until it is shown again. */
    @Override
    public void close() {
        if (isShown) {
            System.err.print(ERASE);
            isShown = false;
        }
    }
}
