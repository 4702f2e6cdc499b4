package io.skerry.s3.protocol;

import static io.skerry.s3.auth.AwsExamples.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AddressingTest {
    private final Addressing addressing = new Addressing(List.of("example.com", "S3.example.com"));

    @ParameterizedTest
    @CsvSource({"127.0.0.1:9000,/,'',''", "[::1]:9000,/b/,b,''", "[::1],/b//,b,/", "localhost,/b/a//../c/,b,a//../c/",
            "s3.example.com,/b/a+b%20%2F%25,b,a+b /%", "b.s3.example.com:80,/,b,''", "my.b.Example.com,//k,my.b,/k",
            "b.localhost:9000,/%C3%A9,b,é", "notexample.com,/b/k,b,k"})
    void findsTheBucketAndLeavesTheKeyAlone(String host, String target, String bucket, String key) {
        assertThat(addressing.resolve(host, RequestUri.parse(target).path())).isEqualTo(new Resource(bucket, key));
    }

    @ParameterizedTest
    @ValueSource(strings = {"*", "/b/%", "/b/%4", "/b/%zz", "/b/%FF", "/b/%C0%AF", "/b/%ED%A0%80", "/b?prefix=%FF"})
    void refusesWhatDoesNotDecode(String target) {
        assertRefused(S3Error.INVALID_URI, () -> RequestUri.parse(target));
    }

    @Test
    void readsPlusAsASpaceInTheQuery() {
        assertThat(RequestUri.parse("/b?uploads&prefix=a+b%2B=").query().parameters())
                .containsExactly(new Query.Parameter("uploads", ""), new Query.Parameter("prefix", "a b+="));
    }
}
