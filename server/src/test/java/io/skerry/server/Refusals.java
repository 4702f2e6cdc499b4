package io.skerry.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Assertions that a call is refused, and why. */
public final class Refusals {
    private Refusals() {}

    public static void assertRefused(Refusal refusal, ThrowingCallable call) {
        assertThatThrownBy(call).isInstanceOfSatisfying(StoreException.class,
                e -> assertThat(e.refusal()).as(e.getMessage()).isEqualTo(refusal));
    }

    public static void assertRefused(ThrowingCallable call, Refusal refusal, String message) {
        assertThatThrownBy(call).hasMessageContaining(message).isInstanceOfSatisfying(StoreException.class,
                e -> assertThat(e.refusal()).isEqualTo(refusal));
    }
}
