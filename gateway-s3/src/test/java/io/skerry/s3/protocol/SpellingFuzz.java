package io.skerry.s3.protocol;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.Checksum;
import io.skerry.api.ChecksumAlgorithm;
import io.skerry.s3.http.Dates;
import java.math.BigInteger;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Ranges, dates, targets and checksums. An input is one text, which is read as each of them. */
public final class SpellingFuzz {
    private static final long SIZE = 1000;
    private static final Pattern RANGE = Pattern.compile("(?i)bytes=(\\d*)-(\\d*)");
    private static final List<Predicate<String>> READINGS = List.of(SpellingFuzz::isRange, SpellingFuzz::isCopyRange,
            SpellingFuzz::isIsoDate, SpellingFuzz::isHttpDate, SpellingFuzz::isTarget, SpellingFuzz::isChecksum);

    public List<byte[]> seeds() {
        Instant time = Instant.parse("2030-01-31T01:02:03Z");
        return Stream
                .of("bytes=1-20", "bytes=-5", "bytes=999-", Dates.iso(time), "9999-12-31T01:00:00.5-02:00",
                        Dates.http(time), "Sunday, 06-Nov-94 08:49:37 GMT",
                        Uris.encodePath("/b/é +") + "?a=" + Uris.encodeParameter("&/") + "&b",
                        Checksums.format(new Checksum(ChecksumAlgorithm.CRC32, "AAAAAA==", 3)))
                .map(text -> text.getBytes(ISO_8859_1)).toList();
    }

    public boolean accepts(byte[] input) {
        String text = new String(input, ISO_8859_1);
        boolean accepted = false;
        for (Predicate<String> reading : READINGS) {
            try {
                accepted |= reading.test(text);
            } catch (S3Exception _) {
                // It may be one of the others.
            }
        }
        return accepted;
    }

    private static boolean isRange(String text) {
        ByteRange range = ByteRange.ofHeader(text, SIZE);
        if (range != null) {
            Matcher ends = RANGE.matcher(text);
            assertThat(ends.matches()).isTrue();
            boolean suffix = ends.group(1).isEmpty();
            long first = suffix ? SIZE - atMost(ends.group(2), SIZE) : atMost(ends.group(1), SIZE);
            long last = suffix || ends.group(2).isEmpty() ? SIZE - 1 : atMost(ends.group(2), SIZE - 1);
            assertThat(range).isEqualTo(new ByteRange(first, last - first + 1));
            assertThat(range.length()).isPositive();
        }
        return range != null;
    }

    private static long atMost(String digits, long most) {
        return new BigInteger(digits).min(BigInteger.valueOf(most)).longValueExact();
    }

    private static boolean isCopyRange(String text) {
        assertThat(ByteRange.ofCopySource(text, SIZE)).isEqualTo(ByteRange.ofHeader(text, SIZE));
        return true;
    }

    private static boolean isIsoDate(String text) {
        Instant time = Dates.parseIso(text);
        if (time != null) {
            assertThat(Dates.parseIso(Dates.iso(time))).isEqualTo(time.truncatedTo(ChronoUnit.SECONDS));
        }
        return time != null;
    }

    private static boolean isHttpDate(String text) {
        Instant time = Dates.parseHttp(text);
        if (time != null) {
            assertThat(Dates.parseHttp(Dates.http(time))).isEqualTo(time);
        }
        return time != null;
    }

    private static boolean isTarget(String text) {
        RequestUri uri = RequestUri.parse(text);
        RequestUri again = RequestUri.parse(Uris.encodePath(uri.path()) + "?" + uri.query().parameters().stream()
                .map(each -> Uris.encodeParameter(each.name()) + "=" + Uris.encodeParameter(each.value()))
                .collect(Collectors.joining("&")));
        assertThat(again.path()).isEqualTo(uri.path());
        assertThat(again.query()).isEqualTo(uri.query());
        return true;
    }

    private static boolean isChecksum(String text) {
        Checksum checksum = Checksums.parse(ChecksumAlgorithm.CRC32, text);
        assertThat(Checksums.parse(ChecksumAlgorithm.CRC32, Checksums.format(checksum))).isEqualTo(checksum);
        return true;
    }
}
