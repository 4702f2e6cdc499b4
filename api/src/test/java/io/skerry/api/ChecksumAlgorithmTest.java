package io.skerry.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.security.MessageDigest;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ChecksumAlgorithmTest {
    @ParameterizedTest
    @CsvSource({"CRC32, cbf43926", "CRC32C, e3069283", "CRC64NVME, ae8b14860a799888",
            "SHA1, f7c3bc1d808e04732adf679965ccc34ca7ae3441"})
    void givesThePublishedCheckValue(ChecksumAlgorithm algorithm, String hex) {
        assertThat(algorithm.newDigest().digest("123456789".getBytes(UTF_8))).isEqualTo(HexFormat.of().parseHex(hex));
    }

    @ParameterizedTest
    @EnumSource(names = {"CRC32", "CRC32C", "CRC64NVME"})
    void aCrcIsTheSameInBulkByteByByteAndFromItsHalves(ChecksumAlgorithm algorithm) {
        byte[] body = new byte[70_001];
        new Random(1).nextBytes(body);
        MessageDigest digest = algorithm.newDigest();
        for (byte next : body) {
            digest.update(next);
        }
        byte[] whole = digest.digest();

        for (int cut : new int[]{0, 1, 15, 16, 4099, body.length}) {
            byte[] first = digest.digest(Arrays.copyOf(body, cut));
            byte[] second = digest.digest(Arrays.copyOfRange(body, cut, body.length));
            assertThat(algorithm.concatenate(first, second, body.length - cut)).isEqualTo(whole);
        }
    }
}
