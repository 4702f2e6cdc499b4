package io.skerry.system.sdk;

import static io.skerry.system.Randoms.noise;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.skerry.api.ListQuery;
import io.skerry.api.ObjectInfo;
import io.skerry.api.Refusal;
import io.skerry.api.Store;
import io.skerry.api.StoreException;
import io.skerry.sdk.PutOptions;
import io.skerry.sdk.Skerry;
import io.skerry.sdk.UnavailableException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Large transfers, and what is repeated after a failure. */
class TransferTest extends SdkTest {
    @Test
    void aLargeFileGoesUpInPartsAndComesDownInRanges() throws IOException {
        Path up = Files.write(local.resolve("up"), noise(random, 64 * MIB + 1));
        List<Long> sent = new ArrayList<>();
        List<Long> received = new ArrayList<>();
        ObjectInfo stored = bucket.put("key", up, PutOptions.DEFAULT.progress((done, _) -> sent.add(done)));
        bucket.get("key", local.resolve("down"), (done, total) -> {
            assertThat(total).isEqualTo(stored.size());
            received.add(done);
        });
        assertThat(stored.parts()).isEqualTo(5);
        assertThat(Files.mismatch(up, local.resolve("down"))).isEqualTo(-1);
        assertThat(sent).isSorted().endsWith(stored.size());
        assertThat(received).isSorted().endsWith(stored.size());
    }

    @Test
    void aDownloadKeepsToOneStateWhenTheKeyIsOverwritten() throws IOException {
        byte[] body = noise(random, 17 * MIB);
        bucket.put("key", body);
        AtomicInteger opens = new AtomicInteger();
        try (Skerry racing = over(Intercepted.of(Store.class, client, (call, proceed) -> {
            Object result = proceed.call();
            if (call.equals("ObjectStore.open") && opens.incrementAndGet() == 1) {
                bucket.put("key", new byte[body.length]);
            }
            return result;
        }))) {
            racing.bucket(bucket.name()).get("key", local.resolve("down"));
        }
        assertThat(opens).hasValue(2);
        assertThat(Arrays.equals(Files.readAllBytes(local.resolve("down")), body)).isTrue();
    }

    @Test
    void aDownloadThatIsCancelledLeavesTheOldFileAndNothingElse() throws IOException {
        bucket.put("key", noise(random, MIB));
        Path file = Files.writeString(local.resolve("down"), "old");
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
        assertThatThrownBy(() -> bucket.get("key", file, (_, _) -> {
            throw new CancellationException();
        })).isInstanceOf(CancellationException.class);
        assertThat(local.toFile().list()).containsExactly("down");
        assertThat(file).hasContent("old");

        bucket.get("key", file);
        assertThat(Files.getPosixFilePermissions(file)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
        assertThatThrownBy(() -> bucket.get("key", local)).hasMessageContaining("Is a directory");
    }

    @Test
    void aStreamThatFailsPublishesNothingAndLeavesNoUpload() {
        InputStream failing = new ByteArrayInputStream(new byte[17 * MIB]) {
            @Override
            public synchronized int read(byte[] into, int offset, int length) {
                if (available() == 0) {
                    throw new UncheckedIOException(new IOException("cut off"));
                }
                return super.read(into, offset, length);
            }
        };
        assertThatThrownBy(() -> bucket.put("key", failing)).hasMessageContaining("cut off");
        assertThat(keys()).isEmpty();
        assertThat(client.uploads().list(bucket.name(), ListQuery.ALL, "").entries()).isEmpty();
    }

    @Test
    void aBodyIsSentAgainIfItFailedBeforeItsCommit() {
        List<Long> sent = new ArrayList<>();
        byte[] body = noise(random, 3 * MIB);
        try (Skerry flaky = losingReply("Writer.write", 2, () -> {})) {
            flaky.bucket(bucket.name()).put("key", body, PutOptions.DEFAULT.progress((done, _) -> sent.add(done)));
        }
        assertThat(bucket.get("key")).isEqualTo(body);
        assertThat(sent).isSorted().endsWith((long) body.length);
    }

    @Test
    void aCommitWithoutAnAnswerIsNotRepeatedOverALaterWrite() {
        try (Skerry flaky = losingReply("Writer.commit", 1, () -> bucket.put("key", bytes("later")))) {
            assertThatThrownBy(() -> flaky.bucket(bucket.name()).put("key", bytes("earlier"))).isInstanceOfSatisfying(
                    UnavailableException.class, failure -> assertThat(failure.mayHaveHappened()).isTrue());
        }
        assertThat(text("key")).isEqualTo("later");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Writer.commit", "UploadStore.complete"})
    void aPartOrACompletionWithoutAnAnswerIsRepeated(String call) throws IOException {
        byte[] body = noise(random, 16 * MIB + 1);
        try (Skerry flaky = losingReply(call, 1, () -> {})) {
            assertThat(flaky.bucket(bucket.name())
                    .put("key", new ByteArrayInputStream(body), PutOptions.DEFAULT.ifAbsent()).parts()).isEqualTo(2);
        }
        assertThat(Arrays.equals(bucket.get("key"), body)).isTrue();
    }

    @Test
    void aCompletionThatWasOverwrittenBeforeItsRepeatStaysUnknown() {
        try (Skerry flaky = losingReply("UploadStore.complete", 1, () -> bucket.put("key", bytes("later")))) {
            assertThatThrownBy(
                    () -> flaky.bucket(bucket.name()).put("key", new ByteArrayInputStream(new byte[16 * MIB])))
                    .isInstanceOf(UnavailableException.class);
        }
        assertThat(text("key")).isEqualTo("later");
    }

    /** The n-th such call is carried out, then something else happens, and then the caller hears UNAVAILABLE. */
    private Skerry losingReply(String lost, int nth, Runnable meanwhile) {
        AtomicInteger calls = new AtomicInteger();
        return over(Intercepted.of(Store.class, client, (call, proceed) -> {
            Object result = proceed.call();
            if (call.equals(lost) && calls.incrementAndGet() == nth) {
                meanwhile.run();
                throw new StoreException(Refusal.UNAVAILABLE, "The reply was lost");
            }
            return result;
        }));
    }
}
