package io.skerry.api;

/** A failed call. Its message is for the caller, and holds no secret. */
public final class StoreException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final Refusal refusal;

    /** An expected outcome, which pays for no stack trace. */
    public StoreException(Refusal refusal, String message) {
        super(message, null, true, false);
        this.refusal = refusal;
    }

    public StoreException(Refusal refusal, String message, Throwable cause) {
        super(message, cause);
        this.refusal = refusal;
    }

    public Refusal refusal() {
        return refusal;
    }
}
