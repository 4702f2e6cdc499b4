package io.skerry.s3.auth;

import io.skerry.s3.http.Dates;
import io.skerry.s3.protocol.S3Error;
import io.skerry.s3.protocol.Text;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** Times as signatures spell them: {@code 20130524T000000Z}. */
final class Timestamps {
    static final Duration SKEW = Duration.ofMinutes(15);

    private Timestamps() {}

    /** Returns the time at which a request says it was signed, unless that is missing or too far from now. */
    static Instant requireRecent(@Nullable Instant signed, Instant now) {
        if (signed == null) {
            throw S3Error.ACCESS_DENIED.because("A signed request needs a valid x-amz-date or Date header.");
        }
        if (Duration.between(signed, now).abs().compareTo(SKEW) > 0) {
            throw S3Error.REQUEST_TIME_TOO_SKEWED.because("The request's time, " + signed + ", is over "
                    + SKEW.toMinutes() + " minutes from the server's, " + now + ".");
        }
        return signed;
    }

    /** Returns null if the text is no such time. */
    static @Nullable Instant parse(String text) {
        if (text.length() != 16 || text.charAt(8) != 'T' || text.charAt(15) != 'Z') {
            return null;
        }
        int date = (int) Text.natural(text.substring(0, 8));
        int time = (int) Text.natural(text.substring(9, 15));
        try {
            return LocalDateTime.of(date / 10_000, date / 100 % 100, date % 100, time / 10_000, time / 100 % 100,
                    time % 100).toInstant(ZoneOffset.UTC);
        } catch (DateTimeException _) {
            return null;
        }
    }

    static String format(Instant instant) {
        return Dates.iso(instant).replace("-", "").replace(":", "").replace(".000", "");
    }
}
