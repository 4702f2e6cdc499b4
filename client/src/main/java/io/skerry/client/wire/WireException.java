package io.skerry.client.wire;

/** The peer sent bytes that the protocol does not allow. The connection cannot go on. */
public final class WireException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public WireException(String message) {
        super(message, null, false, false);
    }
}
