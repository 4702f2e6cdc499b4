package io.skerry.s3.http;

import java.io.IOException;

/** A request that failed below the application. It can still be answered, and then the connection closes. */
public final class HttpFault extends IOException {
    private static final long serialVersionUID = 1;

    public enum Kind {
        MALFORMED,
        HEAD_TOO_LARGE,
        /** The client stopped sending for good before the request was whole. */
        TRUNCATED,
        /** The client sent nothing for too long, or missed a deadline. */
        STALLED,
        /** There is no room for its connection, or for its head. */
        OVERLOADED
    }

    private final Kind kind;

    HttpFault(Kind kind, String message) {
        super(message);
        this.kind = kind;
    }

    public Kind kind() {
        return kind;
    }
}
