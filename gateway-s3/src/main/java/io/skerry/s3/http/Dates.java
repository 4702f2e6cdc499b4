package io.skerry.s3.http;

import io.netty.handler.codec.DateFormatter;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/**
 * The date formats of headers and documents, for the years 0 to 9999. They are written by hand because every response
 * needs some.
 */
public final class Dates {
    private static final String[] DAYS = {"Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"};
    private static final String[] MONTHS = {"Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct",
            "Nov", "Dec"};

    /** Netty's parser throws at a longer text. */
    private static final int HTTP_DATE_CHARS = 64;

    private record Formatted(long epochSecond, String text) {}

    private static volatile Formatted now = new Formatted(-1, "");

    private Dates() {}

    /** As in {@code Sun, 06 Nov 1994 08:49:37 GMT}. */
    public static String http(Instant instant) {
        LocalDateTime time = utc(instant);
        StringBuilder text = new StringBuilder(29).append(DAYS[time.getDayOfWeek().getValue() - 1]).append(", ");
        twoDigits(text, time.getDayOfMonth()).append(' ').append(MONTHS[time.getMonthValue() - 1]).append(' ');
        year(text, time).append(' ');
        return clock(text, time).append(" GMT").toString();
    }

    /** As in {@code 1994-11-06T08:49:37.000Z}: whole seconds, so that it agrees with the same time in a header. */
    public static String iso(Instant instant) {
        LocalDateTime time = utc(instant);
        StringBuilder text = year(new StringBuilder(24), time).append('-');
        twoDigits(text, time.getMonthValue()).append('-');
        twoDigits(text, time.getDayOfMonth()).append('T');
        return clock(text, time).append(".000Z").toString();
    }

    /** Returns null if the text is absent or no HTTP date. */
    public static @Nullable Instant parseHttp(@Nullable String text) {
        var date = text == null || text.length() > HTTP_DATE_CHARS ? null : DateFormatter.parseHttpDate(text);
        return date == null ? null : date.toInstant();
    }

    /** Reads a time with its offset, as in {@code 2030-01-31T00:00:00.5Z}. Returns null for anything else. */
    public static @Nullable Instant parseIso(String text) {
        try {
            OffsetDateTime time = OffsetDateTime.parse(text).withOffsetSameInstant(ZoneOffset.UTC);
            return time.getYear() >= 0 && time.getYear() <= 9999 ? time.toInstant() : null;
        } catch (DateTimeException _) {
            return null;
        }
    }

    static String httpNow() {
        long second = System.currentTimeMillis() / 1000;
        Formatted known = now;
        if (known.epochSecond() != second) {
            known = new Formatted(second, http(Instant.ofEpochSecond(second)));
            now = known;
        }
        return known.text();
    }

    private static LocalDateTime utc(Instant instant) {
        return LocalDateTime.ofEpochSecond(instant.getEpochSecond(), 0, ZoneOffset.UTC);
    }

    private static StringBuilder year(StringBuilder text, LocalDateTime time) {
        return twoDigits(twoDigits(text, time.getYear() / 100), time.getYear() % 100);
    }

    private static StringBuilder clock(StringBuilder text, LocalDateTime time) {
        twoDigits(text, time.getHour()).append(':');
        twoDigits(text, time.getMinute()).append(':');
        return twoDigits(text, time.getSecond());
    }

    private static StringBuilder twoDigits(StringBuilder text, int value) {
        return text.append((char) ('0' + value / 10)).append((char) ('0' + value % 10));
    }
}
