package io.skerry.system.contract;

import static io.skerry.system.Randoms.noise;
import static io.skerry.system.Waits.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.skerry.api.Admin;
import io.skerry.api.BodyOptions;
import io.skerry.api.BucketOption;
import io.skerry.api.BucketSettings;
import io.skerry.api.CompletedPart;
import io.skerry.api.Credentials;
import io.skerry.api.Expected;
import io.skerry.api.ObjectInfo;
import io.skerry.api.ObjectMetadata;
import io.skerry.api.PartInfo;
import io.skerry.api.Precondition;
import io.skerry.api.Refusal;
import io.skerry.api.Store;
import io.skerry.api.StoreException;
import io.skerry.api.UploadRef;
import io.skerry.api.Writer;
import io.skerry.api.file.FileInfo;
import io.skerry.api.file.Inodes.Presence;
import io.skerry.api.setting.Quota;
import io.skerry.cli.backup.Backup;
import io.skerry.cli.backup.BackupException;
import io.skerry.cli.backup.FolderRepository;
import io.skerry.cli.backup.Progress;
import io.skerry.cli.backup.Restore;
import io.skerry.client.wire.Backups;
import io.skerry.server.node.Node;
import io.skerry.server.node.NodeConfig;
import io.skerry.server.node.StartException;
import io.skerry.server.upkeep.Pace;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Backs up buckets of one node in this process, and restores them into others. */
class BackupTest implements VolumeContract, Progress {
    private static final String SECRET = "the secret of the cluster that is backed up";
    private static final Pace BRISK = new Pace(Duration.ofMillis(10), Duration.ofMillis(20), Duration.ofMillis(500),
            Duration.ofDays(1), Duration.ofDays(1), Duration.ofDays(1));

    private static final MeterRegistry OLD_METRICS = new SimpleMeterRegistry();

    private static Node old;

    private final List<String> warnings = new CopyOnWriteArrayList<>();
    private final MeterRegistry newMetrics = new SimpleMeterRegistry();
    private Path folder;
    private Path repository;
    private Node node = old;
    private String bucket;

    @BeforeAll
    static void start(@TempDir Path data) throws StartException {
        old = Node.start(NodeConfig.of(data).withClusterSecret(SECRET).withPace(BRISK).withMetrics(OLD_METRICS));
    }

    @AfterAll
    static void stop() {
        old.close();
    }

    @BeforeEach
    void prepare(@TempDir Path temporary) {
        folder = temporary;
        repository = folder.resolve("repository");
        bucket = newBucket(BucketSettings.DEFAULT);
    }

    @AfterEach
    void stopNewNode() {
        if (!node.equals(old)) {
            node.close();
        }
    }

    @Test
    void filesComeBackWithTheirLinksHolesAndAttributesAndCanBeChanged() throws Exception {
        long directory = directory(ROOT, "secret-name");
        long sparse = file(directory, "sparse");
        write(sparse, 1L << 40, noise(1, 100_000));
        directories().link(ALICE, sparse, ROOT, "second name");
        inodes().setXattr(ALICE, sparse, "colour", text("green"), Presence.EITHER);
        put("long", noise(2, 9 * MIB));
        setOption(BucketOption.QUOTA, new Quota(1L << 50, 99));
        FileInfo before = inodes().get(sparse);
        long oldId = volume().id();
        // Neither of these is an object yet.
        UploadRef upload = new UploadRef(bucket, "parted",
                store().uploads().create(bucket, "parted", ObjectMetadata.EMPTY, null).id());
        PartInfo part = send(store().uploads().putPart(upload, 1, new BodyOptions(50_000, true, null)),
                noise(3, 50_000),
                Expected.NOTHING);
        try (Writer<ObjectInfo> unfinished = objects().put(bucket, "unfinished", ObjectMetadata.EMPTY,
                Precondition.NONE,
                new BodyOptions(20 * MIB, true, null))) {
            unfinished.write(ByteBuffer.wrap(noise(4, 13 * MIB)));
            backUp();
        }
        assertThat(files("")).allSatisfy(file -> assertThat(Files.readString(file, StandardCharsets.ISO_8859_1)
                .contains("secret-name")).isFalse());

        restoreIntoNewNode();

        assertThat(volume().id()).isGreaterThan(oldId);
        assertThat(inodes().get(find(ROOT, "second name"))).isEqualTo(before);
        assertThat(inodes().getXattr(ALICE, find(directory, "sparse"), "colour")).isEqualTo(text("green"));
        assertThat(bytesOf(volume(), sparse, (1L << 40) - 10, MIB)).startsWith(new byte[10])
                .endsWith(noise(1, 100_000));
        assertThat(get("long")).isEqualTo(noise(2, 9 * MIB));
        assertThat(store().buckets().option(bucket, BucketOption.QUOTA)).contains(new Quota(1L << 50, 99));
        store().uploads().complete(upload, List.of(new CompletedPart(1, part.etag(), null)), Precondition.NONE, null,
                50_000L);
        assertThat(get("parted")).isEqualTo(noise(3, 50_000));
        write(sparse, 0, text("changed"));
        assertThat(textOf(sparse)).startsWith("changed");
        awaitHealthy();

        // The counts of references are right only if all comes back, what the unfinished write had stored too.
        long stored = 9 * MIB + 8 * MIB + 150_000;
        objects().deleteAll(bucket, keys());
        await(() -> freedBytes() >= stored);
    }

    @Test
    void whatIsDeletedDuringABackupIsInItAndIsFreedAfterIt() throws Exception {
        put("doomed", noise(1, 5 * MIB));
        String held = bucket;
        AtomicBoolean first = new AtomicBoolean(true);
        Backups deleting = before("readRows", old, _ -> {
            if (first.getAndSet(false)) {
                objects().delete(held, "doomed", Precondition.NONE);
                // Each round takes another bucket's object through all the stages that this one would go through.
                for (int round = 0; round < 2; round++) {
                    long freed = freedBytes();
                    bucket = newBucket(BucketSettings.DEFAULT);
                    put("marker", noise(round, 5 * MIB));
                    objects().delete(bucket, "marker", Precondition.NONE);
                    await(() -> freedBytes() >= freed + 5 * MIB);
                }
            }
        });
        long freed = freedBytes();
        Backup.take(deleting, new FolderRepository(repository), List.of(held), false, this);
        await(() -> freedBytes() >= freed + 15 * MIB);

        restoreIntoNewNode();
        assertThat(get(held, "doomed")).isEqualTo(noise(1, 5 * MIB));
        assertThat(warnings).isEmpty();
    }

    @Test
    void aBucketWhoseSnapshotIsLostIsStartedAgain() throws IOException {
        put("key", noise(1, 50_000));
        AtomicBoolean first = new AtomicBoolean(true);
        Backups forgetful = before("readRows", old, arguments -> {
            if (first.getAndSet(false)) {
                backupsOf(old).release(((Backups.Hold) arguments[0]).backup(), 0);
            }
        });
        assertThat(Backup.take(forgetful, new FolderRepository(repository), List.of(bucket), false, this).manifest()
                .objects()).isOne();
        assertThat(warnings).singleElement().asString().contains(bucket, "again");
        open(SECRET).verify();
    }

    @Test
    void aSecondBackupMovesOnlyWhatChanged() throws Exception {
        put("large", noise(1, 5 * MIB));
        race(8, thread -> IntStream.range(0, 50).mapToObj(i -> put(thread + "/" + i, noise(i, 4000))).toList());
        Backup.Result first = backUp();
        assertThat(first.writtenBytes()).isGreaterThan(5 * MIB + 400 * 4000);
        assertThat(backUp().writtenBytes()).isLessThan(10_000);
        put("new", noise(2, 100_000));
        assertThat(backUp().writtenBytes()).isBetween(100_000L, 1_000_000L);

        node = newNode();
        Restore.open(new FolderRepository(repository), first.manifest().name(), List.of(), SECRET, this)
                .into(backupsOf(node));
        assertThat(keys()).hasSize(401).doesNotContain("new");
    }

    @Test
    void damageAndAWrongSecretAreNamedBeforeAnythingChanges() throws Exception {
        put("key", noise(1, 100_000));
        backUp();
        node = newNode();
        assertThatThrownBy(() -> open("another")).isInstanceOf(BackupException.class)
                .hasMessageContaining("secret is wrong");
        assertThat(files("")).hasSizeGreaterThan(3);
        for (Path file : files("")) {
            String name = repository.relativize(file).toString();
            byte[] whole = Files.readAllBytes(file);
            for (int at : new int[]{0, 5, 20, whole.length / 2, whole.length - 1}) {
                byte[] damaged = whole.clone();
                damaged[at] ^= 1;
                Files.write(file, damaged);
                assertRestoreFails(name + " is ");
            }
            Files.write(file, Arrays.copyOf(whole, whole.length - 1));
            assertRestoreFails("cut short");
            Files.delete(file);
            assertRestoreFails(name.startsWith("backups") ? "no finished backup" : name + " is missing");
            Files.write(file, whole);
        }
        assertThat(store().buckets().list()).isEmpty();
        assertThat(store().admin().listKeys()).hasSize(1);
    }

    @Test
    void aLaterBackupDoesNotRelyOnWhatIsMissing() throws IOException {
        put("key", noise(1, 100_000));
        backUp();
        Files.delete(files("packs").getFirst());
        backUp();
        open(SECRET).verify();

        Files.write(files("packs").getFirst(), text("damaged"));
        Backup.take(backupsOf(old), new FolderRepository(repository), List.of(bucket), true, this);
        open(SECRET).verify();
    }

    @Test
    void anInterruptedRestoreShowsNoBucketAndCanBeRunAgain() throws Exception {
        put("key", noise(1, 9 * MIB));
        backUp();
        node = newNode();
        AtomicInteger packs = new AtomicInteger();
        Backups failing = before("writePack", node, _ -> {
            if (packs.incrementAndGet() == 2) {
                throw new StoreException(Refusal.UNAVAILABLE, "The network is down");
            }
        });
        assertRefused(Refusal.UNAVAILABLE, () -> open(SECRET).into(failing));
        assertRefused(Refusal.DAMAGED,
                () -> backupsOf(node).publish(open(SECRET).manifest().control().encode(), SECRET));
        assertRefused(Refusal.INVALID_REQUEST, backupsOf(node)::endRestore);
        Credentials ownRoot = node.rootCredentials();
        node.close();

        node = newNode();
        assertThat(node.rootCredentials()).isEqualTo(ownRoot);
        assertThat(store().buckets().list()).isEmpty();
        open(SECRET).into(backupsOf(node));
        assertThat(get("key")).isEqualTo(noise(1, 9 * MIB));

        assertThatThrownBy(() -> open(SECRET).into(backupsOf(node))).hasMessageContaining("not empty");
        store().admin().deleteKey(old.rootCredentials().accessKey());
        assertRefused(Refusal.INVALID_REQUEST, () -> store().admin().deleteKey(ownRoot.accessKey()));
    }

    @Test
    void aRepositoryOutlivesRotationsAndEachBackupOpensWithTheSecretOfItsTime() throws Exception {
        String rotated = "the secret that the cluster has after its rotation";
        node = Node.start(NodeConfig.of(folder.resolve("rotating")).withClusterSecret(SECRET));
        bucket = newBucket(BucketSettings.DEFAULT);
        put("key", noise(1, MIB));
        store().admin().createTenant("gone");
        store().admin().destroyTenant("gone");
        String before = backUp().manifest().name();
        store().admin().rotateTenantKey(Admin.DEFAULT_TENANT);
        store().admin().rotateMasterKey();
        store().admin().rotateClusterSecret(rotated);
        assertThat(backUp().writtenBytes()).isLessThan(10_000);
        node.close();

        Restore.open(new FolderRepository(repository), before, List.of(), SECRET, this).verify();
        assertThatThrownBy(() -> open(SECRET)).hasMessageContaining("secret is wrong");
        node = newNode();
        open(rotated).into(backupsOf(node));
        assertThat(get("key")).isEqualTo(noise(1, MIB));
        assertThatThrownBy(() -> store().admin().createTenant("gone")).hasMessageContaining("was destroyed");
    }

    private void assertRestoreFails(String words) {
        assertThatThrownBy(() -> open(SECRET).into(backupsOf(node))).isInstanceOf(BackupException.class)
                .hasMessageContaining(words);
    }

    private Backup.Result backUp() throws IOException {
        return Backup.take(backupsOf(node), new FolderRepository(repository), List.of(bucket), false, this);
    }

    private Restore open(String secret) throws IOException {
        return Restore.open(new FolderRepository(repository), null, List.of(), secret, this);
    }

    private void restoreIntoNewNode() throws IOException, StartException {
        node = newNode();
        open(SECRET).into(backupsOf(node));
    }

    private Node newNode() throws StartException {
        return Node.start(NodeConfig.of(folder.resolve("new")).withPace(BRISK).withMetrics(newMetrics));
    }

    private long freedBytes() {
        return (long) (node.equals(old) ? OLD_METRICS : newMetrics).counter("skerry.sweep.freed").count();
    }

    private List<Path> files(String under) throws IOException {
        try (Stream<Path> all = Files.walk(repository.resolve(under))) {
            return all.filter(Files::isRegularFile).toList();
        }
    }

    private static Backups backupsOf(Node of) {
        return of.backups(of.rootCredentials().accessKey());
    }

    /** A node's calls, with something done before each of one kind. */
    private static Backups before(String call, Node of, Consumer<Object[]> action) {
        return (Backups) Proxy.newProxyInstance(BackupTest.class.getClassLoader(), new Class<?>[]{Backups.class},
                (_, method, arguments) -> {
                    if (method.getName().equals(call)) {
                        action.accept(arguments);
                    }
                    try {
                        return method.invoke(backupsOf(of), arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
    }

    @Override
    public Store store() {
        return node.root();
    }

    @Override
    public String bucket() {
        return bucket;
    }

    @Override
    public void step(String what) {}

    @Override
    public void moved(long bytes) {}

    @Override
    public void warn(String problem) {
        warnings.add(problem);
    }
}
