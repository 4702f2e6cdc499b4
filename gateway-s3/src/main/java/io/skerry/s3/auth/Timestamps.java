package io.skerry.s3.auth;

import io.skerry.s3.http.Dates;
import io.skerry.s3.protocol.Text;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** Times as signatures spell them: {@code 20130524T000000Z}. */
final class Timestamps {
    private Timestamps() {}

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
