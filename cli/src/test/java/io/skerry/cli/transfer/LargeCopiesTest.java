package io.skerry.cli.transfer;

import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.Checksum;
import io.skerry.api.ChecksumAlgorithm;
import io.skerry.api.Limits;
import io.skerry.api.ObjectInfo;
import io.skerry.api.ObjectMetadata;
import io.skerry.api.ObjectStatus;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class LargeCopiesTest {
    @Test
    void aChecksumTellsACopyWhateverItsTime() {
        assertThat(Transfer.isCopy(large(2, crc(7)), large(1, crc(7)))).isTrue();
        assertThat(Transfer.isCopy(large(1, crc(7)), large(2, crc(8)))).isFalse();
        assertThat(Transfer.isCopy(large(1, crc(7)), large(2, null))).isFalse();
    }

    @Test
    void withoutOneANewerObjectCountsAsACopy() {
        assertThat(Transfer.isCopy(large(1, null), large(2, null))).isTrue();
        assertThat(Transfer.isCopy(large(2, null), large(1, null))).isFalse();
    }

    private static ObjectInfo large(int second, @Nullable Checksum checksum) {
        return new ObjectInfo("key", Limits.BODY_BYTES + 1, "etag-" + second, Instant.ofEpochSecond(second),
                ObjectMetadata.EMPTY, checksum, 6, ObjectStatus.PLAIN);
    }

    private static Checksum crc(int value) {
        return Checksum.of(ChecksumAlgorithm.CRC32C, new byte[]{0, 0, 0, (byte) value});
    }
}
