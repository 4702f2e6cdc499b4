package io.skerry.s3.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DatesTest {
    @Test
    void aLongTextIsNoHttpDate() {
        assertThat(Dates.parseHttp("Sun, 06 Nov 1994 08:49:37 GMT" + " x".repeat(20))).isNull();
    }

    @Test
    void aYearHasFourDigits() {
        Instant early = Instant.parse("0599-01-31T00:00:00Z");
        assertThat(Dates.iso(early)).isEqualTo("0599-01-31T00:00:00.000Z");
        assertThat(Dates.http(early)).isEqualTo("Thu, 31 Jan 0599 00:00:00 GMT");
    }

    @ParameterizedTest
    @ValueSource(strings = {"9999-12-31T23:00:00-01:00", "0000-01-01T00:00:00+01:00",
            "+999999999-12-31T23:00:00-18:00"})
    void anOffsetDoesNotCarryATimePastWhatCanBeWritten(String text) {
        assertThat(Dates.parseIso(text)).isNull();
    }
}
