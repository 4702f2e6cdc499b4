package io.skerry.cli;

import io.skerry.api.Refusal;

/** Why a command failed, as a script sees it. */
enum Exit {
    FAILED(1),
    USAGE(2),
    /** No node answered, or it cannot answer now. Trying again may help. */
    UNAVAILABLE(3),
    DENIED(4);

    private final int code;

    Exit(int code) {
        this.code = code;
    }

    int code() {
        return code;
    }

    static Exit of(Refusal refusal) {
        return switch (refusal) {
            case UNAVAILABLE, BUSY, MOVING -> UNAVAILABLE;
            case DENIED -> DENIED;
            default -> FAILED;
        };
    }
}
