package io.skerry.s3.protocol;

import static io.skerry.s3.auth.AwsExamples.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ByteRangeTest {
    @ParameterizedTest
    @CsvSource({"bytes=0-0,0,1", "bytes=2-4,2,3", "bytes=7-,7,3", "bytes=-3,7,3", "bytes=-99,0,10",
            "bytes=9-99999999999999999999999,9,1"})
    void clipsARangeToTheObject(String header, long offset, long length) {
        assertThat(ByteRange.ofHeader(header, 10)).isEqualTo(new ByteRange(offset, length));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "bytes=", "bytes=-", "bytes=5-2", "bytes=a-", "bytes=1-b", "bytes=0-1,3-4",
            "lines=0-1"})
    void ignoresAMalformedRangeInAReadAndRefusesItInACopy(String header) {
        assertThat(ByteRange.ofHeader(header, 10)).isNull();
        assertRefused(S3Error.INVALID_ARGUMENT, () -> ByteRange.ofCopySource(header, 10));
    }

    @ParameterizedTest
    @CsvSource({"bytes=10-,10", "bytes=-0,10", "bytes=0-,0", "bytes=-1,0"})
    void refusesARangeWithNoBytes(String header, long size) {
        assertRefused(S3Error.INVALID_RANGE, () -> ByteRange.ofHeader(header, size));
    }

    @Test
    void doesNotClipTheRangeOfACopy() {
        assertThat(ByteRange.ofCopySource("bytes=1-9", 10)).isEqualTo(new ByteRange(1, 9));
        assertRefused(S3Error.INVALID_RANGE, () -> ByteRange.ofCopySource("bytes=1-10", 10));
    }
}
