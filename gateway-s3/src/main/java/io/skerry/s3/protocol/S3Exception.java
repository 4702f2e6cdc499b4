package io.skerry.s3.protocol;

/** A request that the gateway refuses. It is an expected outcome, and pays for no stack trace. */
public final class S3Exception extends RuntimeException {
    private static final long serialVersionUID = 1;
    /** A message may quote the request, as the XML parser's do, and it is sent back. */
    private static final int MESSAGE_CHARS = 1024;

    private final S3Error error;

    S3Exception(S3Error error, String message) {
        super(message.length() > MESSAGE_CHARS ? message.substring(0, MESSAGE_CHARS) + "..." : message, null, true,
                false);
        this.error = error;
    }

    public S3Error error() {
        return error;
    }
}
