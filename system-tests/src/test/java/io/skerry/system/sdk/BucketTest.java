package io.skerry.system.sdk;

import static io.skerry.system.Randoms.noise;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.skerry.api.Admin;
import io.skerry.api.BucketOption;
import io.skerry.api.Credentials;
import io.skerry.api.Limits;
import io.skerry.api.ObjectInfo;
import io.skerry.api.ObjectMetadata;
import io.skerry.api.ObjectStatus;
import io.skerry.api.Refusal;
import io.skerry.api.Store;
import io.skerry.api.StoreException;
import io.skerry.api.access.KeyTerms;
import io.skerry.api.file.FileDefaults;
import io.skerry.api.file.Written;
import io.skerry.api.setting.Encryption;
import io.skerry.api.setting.ObjectLock;
import io.skerry.api.setting.Retention;
import io.skerry.api.setting.StorageClass;
import io.skerry.api.setting.Versioning;
import io.skerry.client.SkerryClient;
import io.skerry.sdk.Bucket;
import io.skerry.sdk.ConflictException;
import io.skerry.sdk.DeniedException;
import io.skerry.sdk.ListEntry;
import io.skerry.sdk.NotFoundException;
import io.skerry.sdk.ObjectChannel;
import io.skerry.sdk.ObjectStream;
import io.skerry.sdk.PreconditionFailedException;
import io.skerry.sdk.PutOptions;
import io.skerry.sdk.Skerry;
import io.skerry.sdk.SkerryException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BucketTest extends SdkTest {
    @Test
    void optionsReachTheObjectHoweverItIsSent() throws IOException {
        client.admin().createNamedKey(Admin.DEFAULT_TENANT, "ledger");
        bucket.setVersioning(Versioning.ENABLED);
        client.buckets().setOption(bucket.name(), BucketOption.OBJECT_LOCK, ObjectLock.WITHOUT_DEFAULT);
        Retention retention = new Retention(Retention.Mode.GOVERNANCE,
                Instant.now().plusSeconds(3600).truncatedTo(ChronoUnit.SECONDS));
        PutOptions options = PutOptions.DEFAULT.tag("a", "1").tag("b", "2").storageClass(StorageClass.STANDARD_IA)
                .namedKey("ledger").retention(retention.mode(), retention.until());

        bucket.put("whole", bytes("small"), options);
        bucket.put("parts", new ByteArrayInputStream(new byte[16 * MIB]), options);
        bucket.copy("whole", bucket, "copy", options);

        for (String key : List.of("whole", "parts", "copy")) {
            ObjectStatus status = bucket.find(key).orElseThrow().status();
            assertThat(status).extracting(ObjectStatus::storageClass, ObjectStatus::encryption, ObjectStatus::retention)
                    .containsExactly(StorageClass.STANDARD_IA, Encryption.named("ledger"), retention);
            assertThat(bucket.tags(key)).isEqualTo(Map.of("a", "1", "b", "2"));
            assertThatThrownBy(() -> bucket.deleteVersion(key, status.version())).isInstanceOf(DeniedException.class);
        }
    }

    @Test
    void aGrantOnEveryKeyIsEnoughToMakeFiles() {
        Credentials key = client.admin().createKey(Admin.DEFAULT_TENANT, KeyTerms.NONE.withPolicy("""
                {"Statement": {"Effect": "Allow", "Resource": "*",
                  "Action": ["s3:ListBucket", "s3:GetObject", "s3:PutObject", "s3:DeleteObject"]}}
                """));
        SkerryClient theirs = cluster.client(0, key);
        try (Skerry limited = Skerry.builder().over(theirs, theirs.leases(), theirs.clusterId())) {
            limited.bucket(bucket.name()).append("logs/today", bytes("made"));
        }
        assertThat(text("logs/today")).isEqualTo("made");
    }

    @Test
    void versionsAreListedAcrossPagesReadAndDeleted() throws IOException {
        bucket.setVersioning(Versioning.ENABLED);
        String version = bucket.put("key", bytes("kept")).status().version();
        bucket.deleteAll(Collections.nCopies(Limits.PAGE_ENTRIES + 1, "key"));

        assertThat(bucket.listVersions("k").toList()).hasSize(Limits.PAGE_ENTRIES + 2).doesNotHaveDuplicates()
                .last().matches(oldest -> oldest.object().status().version().equals(version));
        try (ObjectStream in = bucket.streamVersion("key", version)) {
            assertThat(in).hasContent("kept");
        }
        assertThatThrownBy(() -> bucket.append("log", bytes("more"))).isInstanceOf(DeniedException.class);
        bucket.deleteVersion("key", version);
        assertThatThrownBy(() -> bucket.getVersion("key", version)).isInstanceOf(NotFoundException.class);
    }

    @Test
    void storesAndReadsBytesStreamsFilesAndRanges() throws IOException {
        for (int size : List.of(0, 1, 5000, 3 * MIB + 1)) {
            byte[] body = noise(random, size);
            bucket.put("bytes", body);
            bucket.put("stream", new ByteArrayInputStream(body));
            bucket.put("file", Files.write(local.resolve("up"), body));

            assertThat(bucket.get("file")).isEqualTo(body);
            assertThat(bucket.get("stream", local.resolve("down")).size()).isEqualTo(size);
            assertThat(Files.readAllBytes(local.resolve("down"))).isEqualTo(body);
            assertThat(bucket.get("bytes", size / 2, size)).isEqualTo(Arrays.copyOfRange(body, size / 2, size));
            assertThat(bucket.get("bytes", size + 1, 10)).isEmpty();
            try (ObjectStream in = bucket.stream("bytes")) {
                assertThat(in.readAllBytes()).isEqualTo(body);
            }
        }
    }

    @Test
    void aStreamKeepsToOneStateThroughSkipsAndTransfers() throws IOException {
        byte[] body = noise(random, 2 * MIB);
        ObjectInfo stored = bucket.put("key", body, PutOptions.DEFAULT.contentType("a/b").metadata("Who", "me"));
        try (ObjectStream in = bucket.stream("key")) {
            put("key");
            assertThat(in.info()).isEqualTo(stored);
            assertThat(stored.metadata())
                    .isEqualTo(new ObjectMetadata(Map.of("content-type", "a/b"), Map.of("who", "me")));
            assertThat(in.read()).isEqualTo(body[0] & 0xff);
            assertThat(in.skip(MIB)).isEqualTo(MIB);
            assertThat(in.read()).isEqualTo(body[MIB + 1] & 0xff);
            ByteArrayOutputStream rest = new ByteArrayOutputStream();
            assertThat(in.transferTo(rest)).isEqualTo(MIB - 2);
            assertThat(rest.toByteArray()).isEqualTo(Arrays.copyOfRange(body, MIB + 2, 2 * MIB));
            assertThat(in.read()).isEqualTo(-1);
        }
    }

    @Test
    void ofRacingConditionalWritersOneWins() {
        List<CompletableFuture<ObjectInfo>> racers = IntStream.range(0, 16)
                .mapToObj(racer -> bucket.async().put("key", bytes("" + racer), PutOptions.DEFAULT.ifAbsent()))
                .toList();
        List<Object> outcomes = racers.stream()
                .map(racer -> racer.<Object>handle((won, lost) -> won == null ? lost : won).join()).toList();
        assertThat(outcomes).filteredOn(PreconditionFailedException.class::isInstance).hasSize(15);

        String etag = bucket.find("key").orElseThrow().etag();
        String next = bucket.put("key", bytes("next"), PutOptions.DEFAULT.ifMatch(etag)).etag();
        assertThatThrownBy(() -> bucket.put("key", bytes("late"), PutOptions.DEFAULT.ifMatch(etag)))
                .isInstanceOf(PreconditionFailedException.class);
        assertThatThrownBy(() -> bucket.deleteIfMatch("key", etag)).isInstanceOf(PreconditionFailedException.class);
        assertThat(text("key")).isEqualTo("next");
        bucket.async().deleteIfMatch("key", next).join();
        assertThat(bucket.find("key")).isEmpty();
    }

    @Test
    void failuresHaveTypesAndNameTheirSubject() {
        put("key");
        assertThatThrownBy(() -> bucket.get("absent")).isInstanceOf(NotFoundException.class)
                .hasMessageStartingWith(bucket + "/absent: ");
        assertThatThrownBy(() -> skerry.bucket("absent").find("key")).isInstanceOf(NotFoundException.class);
        assertThatThrownBy(() -> skerry.createBucket(bucket.name())).isInstanceOf(ConflictException.class);
        assertThatThrownBy(() -> skerry.deleteBucket(bucket.name())).isInstanceOf(ConflictException.class);
        assertRefused(() -> put("k".repeat(1025)), Refusal.KEY_TOO_LONG);
        assertThatThrownBy(() -> bucket.put("key", local.resolve("absent"))).isInstanceOf(NoSuchFileException.class);

        Skerry other = over(client);
        other.close();
        assertThatThrownBy(() -> other.bucket(bucket.name()).get("key")).hasMessage("The client is closed");
    }

    @Test
    void listsLazilyInKeyOrder() {
        List<String> many = IntStream.range(0, 1100).mapToObj("many/%04d"::formatted).toList();
        many.stream().map(key -> bucket.async().put(key, new byte[0])).toList().forEach(CompletableFuture::join);
        put("\uD83D\uDE00/x", "\uFFFD", "a0", "a/", "a/b", "a.txt");
        AtomicInteger pages = new AtomicInteger();
        try (Skerry counting = over(Intercepted.of(Store.class, client, (call, proceed) -> {
            pages.addAndGet(call.equals("ObjectStore.list") ? 1 : 0);
            return proceed.call();
        }))) {
            Stream<ObjectInfo> listing = counting.bucket(bucket.name()).list("many/");
            assertThat(pages).hasValue(0);
            assertThat(listing.limit(3).count()).isEqualTo(3);
            assertThat(pages).hasValue(1);
        }
        assertThat(bucket.list("many/").map(ObjectInfo::key).toList()).isEqualTo(many);
        assertThat(bucket.listDirectory("").map(ListEntry::key))
                .containsExactly("a.txt", "a/", "a0", "many/", "\uFFFD", "\uD83D\uDE00/");
        assertThat(bucket.listDirectory("a").map(ListEntry::key)).containsExactly("a/b");

        bucket.deleteAll(many);
        assertThat(bucket.list("many/")).isEmpty();
    }

    @Test
    void copiesWithinAndBetweenBuckets() {
        byte[] body = noise(random, 100_000);
        ObjectInfo original = bucket.put("key", body, PutOptions.DEFAULT.metadata("who", "me"));
        Bucket other = newBucket();
        assertThat(bucket.copy("key", other, "copy").metadata()).isEqualTo(original.metadata());
        assertThat(other.get("copy")).isEqualTo(body);
        assertThatThrownBy(() -> bucket.copy("key", other, "copy", PutOptions.DEFAULT.ifAbsent()))
                .isInstanceOf(PreconditionFailedException.class).hasMessageStartingWith(other + "/copy");
    }

    @Test
    void renamesObjectsAndDirectoriesAndMakesParents() {
        put("dir/a", "dir/sub/b", "dir0", "taken");
        bucket.rename("dir", "new/home");
        bucket.rename("dir0", "taken");
        assertThat(keys()).containsExactly("new/", "new/home/a", "new/home/sub/b", "taken");
        assertThat(text("taken")).isEqualTo("dir0");

        assertRefused(() -> bucket.renameIfAbsent("new/home/a", "taken"), Refusal.FILE_EXISTS);
        assertRefused(() -> bucket.rename("absent", "never/made"), Refusal.NO_SUCH_FILE);
        assertRefused(() -> bucket.rename("taken/", "never/made"), Refusal.NO_SUCH_FILE);
        assertRefused(() -> bucket.rename("new/", "new/never/made"), Refusal.INVALID_ARGUMENT);
        assertRefused(() -> bucket.rename("new/home/a", "taken/a"), Refusal.NOT_DIRECTORY);
        assertRefused(() -> bucket.rename("taken", "new"), Refusal.IS_DIRECTORY);
        assertThat(keys()).containsExactly("new/", "new/home/a", "new/home/sub/b", "taken");
    }

    @ParameterizedTest
    @ValueSource(strings = {"/a", "a//b", "../a", "a/./b", "a/..", "~skerry~", "~skerry~7~a", "~skerry~../b"})
    void fileCallsReachAKeyThatPosixCannotShow(String key) {
        bucket.put("plain", bytes("one"));
        bucket.rename("plain", key);
        assertThat(bucket.append(key, bytes(" two"))).isEqualTo(7);
        assertThat(text(key)).isEqualTo("one two");
        bucket.rename(key, "plain");
        assertThat(bucket.find(key)).isEmpty();
        assertThat(text("plain")).isEqualTo("one two");
    }

    @Test
    void fileCallsRefuseAKeyThatTheyCannotName() {
        List<String> unnameable = List.of("a\0b", "both", "n".repeat(256));
        unnameable.forEach(this::put);
        put("both/inside");
        for (String key : unnameable) {
            assertRefused(() -> bucket.rename(key, "other"), Refusal.INVALID_NAME);
            assertRefused(() -> bucket.append(key, bytes("more")), Refusal.INVALID_NAME);
            assertRefused(() -> bucket.channel(key), Refusal.INVALID_NAME);
        }
        bucket.rename("both/", "moved/");
        assertThat(keys()).containsExactly("a\0b", "both", "moved/inside", "n".repeat(256));
    }

    @Test
    void racingAppendsStayWholeInAFileWithTheBucketsOwnerAndMode() throws IOException {
        client.buckets().setFileDefaults(bucket.name(), new FileDefaults(12, 34, 0640, 0750));
        List<String> lines = IntStream.range(0, 32).mapToObj(line -> "line " + line).toList();
        lines.stream().map(line -> bucket.async().append("logs/today", bytes(line + "\n"))).toList()
                .forEach(CompletableFuture::join);
        assertThat(text("logs/today").lines()).containsExactlyInAnyOrderElementsOf(lines);
        assertThat(Files.getOwner(bucket.path("logs/today")).getName()).isEqualTo("12");
        assertThat(Files.getPosixFilePermissions(bucket.path("logs")))
                .isEqualTo(PosixFilePermissions.fromString("rwxr-x---"));
        assertRefused(() -> bucket.append("logs/today", new byte[4 * MIB + 1]), Refusal.TOO_LARGE);
    }

    @Test
    void fileCallsFollowABucketThatIsMadeAnew() {
        bucket.append("key", bytes("old"));
        bucket.delete("key");
        skerry.deleteBucket(bucket.name());
        skerry.createBucket(bucket.name());
        bucket.append("key", bytes("new"));
        assertThat(text("key")).isEqualTo("new");
    }

    @Test
    void aChannelActsAsALocalFilesDoes() throws IOException {
        Path model = local.resolve("model");
        try (SeekableByteChannel expected = Files.newByteChannel(model, CREATE, READ, WRITE);
                ObjectChannel actual = bucket.channel("a/file", CREATE, READ, WRITE)) {
            for (int step = 0; step < 150; step++) {
                int length = 1 + random.nextInt(random.nextInt(20) == 0 ? 5 * MIB : 9000);
                long place = random.nextInt(2 * MIB);
                switch (random.nextInt(10)) {
                    case 0 -> assertThat(actual.truncate(place).size()).isEqualTo(expected.truncate(place).size());
                    case 1, 2 -> assertThat(actual.position(place).size()).isEqualTo(expected.position(place).size());
                    case 3, 4 -> assertThat(read(actual, length)).isEqualTo(read(expected, length));
                    case 5 -> actual.force();
                    default -> {
                        byte[] bytes = noise(random, length);
                        assertThat(actual.write(ByteBuffer.wrap(bytes))).isEqualTo(length);
                        expected.write(ByteBuffer.wrap(bytes));
                    }
                }
                assertThat(actual.position()).isEqualTo(expected.position());
            }
        }
        assertThat(bucket.get("a/file")).isEqualTo(Files.readAllBytes(model));
    }

    @Test
    void aChannelReportsWritesThatItsStoreLost() throws IOException {
        try (Skerry forgetful = over(Intercepted.of(Store.class, client,
                (call, proceed) -> call.equals("Contents.commit") && proceed.call() instanceof Written written
                        ? new Written(written.file(), written.verifier() + 1)
                        : proceed.call()))) {
            ObjectChannel channel = forgetful.bucket(bucket.name()).channel("key", CREATE, WRITE);
            channel.write(ByteBuffer.wrap(bytes("lost")));
            assertThatThrownBy(channel::force).hasMessageContaining("lost writes");
            assertThatThrownBy(channel::close).hasMessageContaining("lost writes");
            assertThat(channel.isOpen()).isFalse();
        }
    }

    @Test
    void everyChannelOfAFileReportsTheWritesThatAFailedCommitGaveUp() throws IOException {
        AtomicBoolean refused = new AtomicBoolean();
        try (Door door = new Door(cluster, (call, proceed) -> {
            if (call.equals("Contents.commit") && !refused.getAndSet(true)) {
                throw new StoreException(Refusal.OUT_OF_SPACE, "There is no room");
            }
            return proceed.call();
        });
                SkerryClient through = door.client();
                Skerry unlucky = Skerry.builder().over(through, through.leases(), through.clusterId())) {
            Bucket full = unlucky.bucket(bucket.name());
            ObjectChannel first = full.channel("key", CREATE, WRITE);
            ObjectChannel second = full.channel("key", WRITE);
            first.write(ByteBuffer.allocate(1));
            second.write(ByteBuffer.allocate(MIB), 1);
            assertThatThrownBy(first::force).hasMessageContaining("no room");
            assertThatThrownBy(first::close).hasMessageContaining("lost writes");
            assertThatThrownBy(second::close).hasMessageContaining("lost writes");
            Files.writeString(full.path("key"), "stored");
        }
        assertThat(text("key")).isEqualTo("stored");
    }

    private static ByteBuffer read(SeekableByteChannel channel, int length) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(length);
        while (bytes.hasRemaining() && channel.read(bytes) >= 0) {
            assertThat(bytes.position()).isPositive();
        }
        return bytes.flip();
    }

    private static void assertRefused(Runnable call, Refusal expected) {
        assertThatThrownBy(call::run).isInstanceOfSatisfying(SkerryException.class,
                failure -> assertThat(failure.refusal()).isEqualTo(expected));
    }
}
