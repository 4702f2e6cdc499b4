package io.skerry.server.crypto;

/** Sealed bytes did not open: they were changed, or the key or the context is not the one that sealed them. */
public final class BadSealException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public BadSealException(String message) {
        super(message);
    }
}
