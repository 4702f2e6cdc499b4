package io.skerry.server.files;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class VerifiersTest {
    private static final long SECOND = 1_000_000_000;
    private final Verifiers verifiers = new Verifiers(2);

    @Test
    void aStripeKeepsItsVerifierThroughAnothersDropUntilItHasBeenQuiet() {
        long before = verifiers.forWrite(0, SECOND);
        verifiers.change(1);
        assertThat(verifiers.forCommit(1)).isNotEqualTo(before);
        assertThat(verifiers.forWrite(0, 50 * SECOND)).isEqualTo(before);
        assertThat(verifiers.forWrite(0, 100 * SECOND)).isEqualTo(before);
        assertThat(verifiers.forCommit(0)).isEqualTo(before);

        long latest = verifiers.forWrite(0, 200 * SECOND);
        assertThat(latest).isEqualTo(verifiers.forCommit(1));
        verifiers.change(0);
        assertThat(verifiers.forCommit(0)).isNotIn(before, latest);
    }
}
