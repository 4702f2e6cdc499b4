package io.skerry.system.formats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.skerry.api.BodyOptions;
import io.skerry.api.BucketInfo;
import io.skerry.api.BucketOption;
import io.skerry.api.BucketSettings;
import io.skerry.api.Checksum;
import io.skerry.api.ChecksumAlgorithm;
import io.skerry.api.ChecksumPlan;
import io.skerry.api.CompletedPart;
import io.skerry.api.Deletion;
import io.skerry.api.DeviceClass;
import io.skerry.api.Expected;
import io.skerry.api.KeyInfo;
import io.skerry.api.ListQuery;
import io.skerry.api.ObjectInfo;
import io.skerry.api.ObjectMetadata;
import io.skerry.api.ObjectReader;
import io.skerry.api.ObjectRef;
import io.skerry.api.PartInfo;
import io.skerry.api.Precondition;
import io.skerry.api.Protection;
import io.skerry.api.Store;
import io.skerry.api.UploadInfo;
import io.skerry.api.UploadRef;
import io.skerry.api.VersionInfo;
import io.skerry.api.WriteOptions;
import io.skerry.api.Writer;
import io.skerry.api.access.Acl;
import io.skerry.api.access.Grant;
import io.skerry.api.access.Grantee;
import io.skerry.api.access.KeyTerms;
import io.skerry.api.access.Ownership;
import io.skerry.api.access.Permission;
import io.skerry.api.access.PublicAccessBlock;
import io.skerry.api.file.Contents;
import io.skerry.api.file.DirectoryEntry;
import io.skerry.api.file.Export;
import io.skerry.api.file.FileDefaults;
import io.skerry.api.file.FileInfo;
import io.skerry.api.file.FileType;
import io.skerry.api.file.Inodes;
import io.skerry.api.file.NewAttributes;
import io.skerry.api.file.NewFile;
import io.skerry.api.file.Subnet;
import io.skerry.api.file.User;
import io.skerry.api.file.Volume;
import io.skerry.api.setting.CorsRule;
import io.skerry.api.setting.CustomerKey;
import io.skerry.api.setting.Due;
import io.skerry.api.setting.Encryption;
import io.skerry.api.setting.LifecycleAction;
import io.skerry.api.setting.LifecycleFilter;
import io.skerry.api.setting.LifecycleRule;
import io.skerry.api.setting.ObjectLock;
import io.skerry.api.setting.Quota;
import io.skerry.api.setting.Retention;
import io.skerry.api.setting.StorageClass;
import io.skerry.api.setting.Versioning;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What the stored node holds: how it was written, and what any build must find in it. */
record Stock(Store store) {
    static final List<String> BUCKETS = List.of("dedup", "files", "objects", "options", "tail", "versions");
    static final User ALICE = new User(1000, 100, List.of(7), false);
    static final ObjectMetadata METADATA = new ObjectMetadata(Map.of("content-type", "text/plain"),
            Map.of("author", "Zoë"));
    static final CustomerKey CUSTOMER_KEY = new CustomerKey(text("not-a-real-customer-key-32-bytes"));
    static final Instant LATER = Instant.parse("2100-01-01T00:00:00Z");
    static final Export EXPORT = new Export("files", Subnet.parse("192.0.2.0/24"), false, true, false);
    /** Just too long for an inode. */
    static final byte[] CHUNK = text("0123456789".repeat(410));
    static final byte[] TWO_FRAMES = text("0123456789".repeat(6560));
    private static final long FAR = 1L << 33;
    private static final Export READ_ONLY = new Export("objects", Subnet.parse("2001:db8::/32"), true, false, true);
    private static final FileDefaults DEFAULTS = new FileDefaults(1000, 100, 0640, 0750);
    private static final Acl ACL = new Acl("default", List.of(new Grant(Grantee.tenant("acme"), Permission.READ_ACP),
            new Grant(Grantee.AUTHENTICATED, Permission.READ)));
    private static final String POLICY = """
            {"Version":"2012-10-17","Statement":[{"Effect":"Allow","Principal":"*","Action":"s3:ListBucket",\
            "Resource":"arn:aws:s3:::objects"}]}""";
    private static final KeyTerms TERMS = new KeyTerms(false, LATER, """
            {"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":"s3:GetObject","Resource":"*"}]}""");
    private static final BucketSettings CODED = new BucketSettings(false, Protection.coded(4, 2), DeviceClass.BULK);
    private static final WriteOptions NAMED = WriteOptions.NONE.withEncryption(Encryption.named("vault"));

    record Setting<T>(String bucket, BucketOption<T> option, T value) {
        void set(Store store, String in) {
            store.buckets().setOption(in, option, value);
        }
    }

    static final List<Setting<?>> SETTINGS = List.of(new Setting<>("objects", BucketOption.POLICY, POLICY),
            new Setting<>("options", BucketOption.ACL, ACL),
            new Setting<>("options", BucketOption.OWNERSHIP, Ownership.BUCKET_OWNER_PREFERRED),
            new Setting<>("options", BucketOption.PUBLIC_ACCESS_BLOCK, new PublicAccessBlock(false, true, true, false)),
            new Setting<>("options", BucketOption.CORS, List.of(new CorsRule("web", List.of("https://*.example.com"),
                    List.of("GET", "PUT"), List.of("x-asked"), List.of("x-shown"), 600))),
            new Setting<>("options", BucketOption.TAGS, Map.of("team", "storage")),
            new Setting<>("options", BucketOption.ENCRYPTION, Encryption.named("vault")),
            new Setting<>("options", BucketOption.LIFECYCLE, List.of(
                    LifecycleRule.of("filtered", new LifecycleFilter("logs/", Map.of("old", "yes"), 10L, 20L),
                            new LifecycleAction.Expire(Due.on(LATER))),
                    new LifecycleRule("plain", false, LifecycleFilter.under("tmp/"), true, List.of(
                            new LifecycleAction.Transition(Due.after(31)), new LifecycleAction.ExpireNoncurrent(92, 3),
                            new LifecycleAction.TransitionNoncurrent(34, 5), new LifecycleAction.RemoveLoneMarkers(),
                            new LifecycleAction.AbortUploads(6))))),
            new Setting<>("versions", BucketOption.VERSIONING, Versioning.ENABLED),
            new Setting<>("versions", BucketOption.OBJECT_LOCK, new ObjectLock(Retention.Mode.GOVERNANCE, 7, 0)),
            new Setting<>("versions", BucketOption.QUOTA, new Quota(1L << 40, 1000)));

    static byte[] text(String text) {
        return text.getBytes(UTF_8);
    }

    void write() {
        store.admin().createTenant("acme");
        store.admin().createKey("acme", TERMS);
        store.admin().createNamedKey("default", "vault");
        store.admin().createTenant("gone");
        store.admin().destroyTenant("gone");
        Stream.of("objects", "files", "versions", "deleted")
                .forEach(bucket -> store.buckets().create(bucket, BucketSettings.DEFAULT));
        store.buckets().delete("deleted");
        store.buckets().create("dedup", BucketSettings.DEFAULT.withDedup(true));
        store.buckets().create("options", CODED);
        put("versions", "key", text("before versioning"));
        SETTINGS.forEach(setting -> setting.set(store, setting.bucket()));
        put("versions", "key", text("held"), WriteOptions.NONE.withLegalHold(true)
                .withRetention(new Retention(Retention.Mode.COMPLIANCE, LATER)), null);
        put("versions", "key", text("latest"));
        store.objects().delete("versions", Deletion.of("key"));
        put("dedup", "one", CHUNK);
        put("dedup", "two", CHUNK);
        writeObjects();
        writeFiles();
        store.admin().addExport(EXPORT);
        store.admin().addExport(READ_ONLY);
    }

    /** What the stored node has only in its logs and at the end of its segment. */
    void writeTail() {
        store.buckets().create("tail", BucketSettings.DEFAULT);
        put("tail", "inline", text("replaced"));
        put("tail", "inline", text("replayed"));
        put("tail", "chunk", text("a replayed chunk"), NAMED, null);
        store.objects().delete("objects", Deletion.of("deleted in the tail"));
        Volume files = store.files("files");
        write(files, find(files, "old name"), 2, text("tail"));
        files.directories().rename(ALICE, Volume.ROOT, "old name", Volume.ROOT, "renamed in the tail", false);
    }

    void check() throws IOException {
        assertThat(store.admin().listTenants()).containsExactly("acme", "default");
        assertThatThrownBy(() -> store.admin().createTenant("gone")).hasMessageContaining("was destroyed");
        assertThat(store.admin().listKeys()).filteredOn(key -> !key.root()).extracting(KeyInfo::tenant, KeyInfo::terms)
                .containsExactly(tuple("acme", TERMS));
        assertThat(store.admin().listNamedKeys("default")).containsExactly("vault");
        assertThat(store.admin().listExports()).containsExactly(EXPORT, READ_ONLY);
        assertThat(store.buckets().list()).extracting(BucketInfo::name).containsAll(BUCKETS).doesNotContain("deleted");
        assertThat(store.buckets().get("options").settings()).isEqualTo(CODED);
        for (Setting<?> setting : SETTINGS) {
            assertThat(store.buckets().option(setting.bucket(), setting.option()).orElseThrow())
                    .isEqualTo(setting.value());
        }
        assertThat(store.buckets().get("dedup")).extracting(BucketInfo::objects, BucketInfo::bytes)
                .containsExactly(2L, 8200L);
        store.objects().delete("dedup", Deletion.of("one"));
        assertThat(get("dedup", "two")).isEqualTo(CHUNK);
        assertThat(get("tail", "inline")).isEqualTo(text("replayed"));
        assertThat(get("tail", "chunk")).isEqualTo(text("a replayed chunk"));
        checkObjects();
        checkVersions();
        checkFiles();
    }

    ObjectInfo put(String bucket, String key, byte[] body) {
        return put(bucket, key, body, WriteOptions.NONE, null);
    }

    ObjectInfo put(String bucket, String key, byte[] body, WriteOptions options, ChecksumAlgorithm checksum) {
        return send(store.objects().put(bucket, key, METADATA, options, Precondition.NONE,
                new BodyOptions(body.length, true, checksum)), body);
    }

    static <T> T send(Writer<T> writer, byte[] body) {
        try (writer) {
            writer.write(ByteBuffer.wrap(body));
            return writer.commit(Expected.NOTHING);
        }
    }

    byte[] get(String bucket, String key) throws IOException {
        return get(ObjectRef.current(bucket, key), null);
    }

    static long find(Volume files, String name) {
        return files.directories().lookup(User.ROOT, Volume.ROOT, name).inode();
    }

    static byte[] read(Volume files, long inode, long offset, int length) {
        ByteBuffer into = ByteBuffer.allocate(length);
        files.contents().read(ALICE, inode, offset, into);
        return Arrays.copyOf(into.array(), into.position());
    }

    private byte[] get(ObjectRef object, CustomerKey key) throws IOException {
        try (ObjectReader reader = store.objects().open(object, key)) {
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            reader.transferTo(0, reader.info().size(), out);
            return out.toByteArray();
        }
    }

    private void writeObjects() {
        put("objects", "deleted in the tail", text("gone"));
        put("objects", "dir/", new byte[0]);
        put("objects", "dir/é//inline", text("123456789"),
                WriteOptions.NONE.withTags(Map.of("colour", "green")).withAcl(ACL), ChecksumAlgorithm.CRC32);
        put("objects", "chunk", CHUNK, WriteOptions.NONE.withStorageClass(StorageClass.STANDARD_IA), null);
        put("objects", "customer", text("under a customer key"), WriteOptions.NONE.withCustomerKey(CUSTOMER_KEY), null);
        put("objects", "spans", text("under a named key"), NAMED, null);
        send(store.objects().append("objects", "spans", 17, new BodyOptions(10, true, null)), text(", appended"));
        try (ObjectReader source = store.objects().open("objects", "spans")) {
            store.objects().copy(source, "objects", "stream", METADATA, NAMED, Precondition.NONE, null);
        }
        complete(upload("multipart"));
        upload("unfinished");
    }

    private UploadRef upload(String key) {
        UploadRef upload = new UploadRef("objects", key, store.uploads()
                .create("objects", key, METADATA, NAMED, new ChecksumPlan(ChecksumAlgorithm.CRC32C, true)).id());
        send(store.uploads().putPart(upload, 3, new BodyOptions(9, true, ChecksumAlgorithm.CRC32C)), text("123456789"));
        return upload;
    }

    private void complete(UploadRef upload) {
        PartInfo part = store.uploads().listParts(upload, 0, 10).parts().getFirst();
        store.uploads().complete(upload, List.of(new CompletedPart(3, part.etag(), part.checksum())),
                Precondition.NONE, null, 9);
    }

    /** The digests of "123456789" are the published check values. */
    private void checkObjects() throws IOException {
        assertThat(store.objects().list("objects", ListQuery.ALL).entries()).extracting(ObjectInfo::key)
                .containsExactly("chunk", "customer", "dir/", "dir/é//inline", "multipart", "spans", "stream");
        ObjectRef inline = ObjectRef.current("objects", "dir/é//inline");
        assertThat(store.objects().head(inline, null))
                .extracting(ObjectInfo::size, ObjectInfo::etag, ObjectInfo::modified, ObjectInfo::metadata,
                        ObjectInfo::checksum)
                .containsExactly(9L, "25f9e794323b453885f5181f1b624d0b", Fixtures.NOW, METADATA,
                        Checksum.of(ChecksumAlgorithm.CRC32, HexFormat.of().parseHex("cbf43926")));
        assertThat(get(inline, null)).isEqualTo(text("123456789"));
        assertThat(store.traits().tags(inline)).isEqualTo(Map.of("colour", "green"));
        assertThat(store.traits().acl(inline)).isEqualTo(ACL);
        assertThat(get("objects", "dir/")).isEmpty();
        assertThat(get("objects", "chunk")).isEqualTo(CHUNK);
        assertThat(store.objects().head("objects", "chunk").status().storageClass())
                .isEqualTo(StorageClass.STANDARD_IA);
        assertThat(get(ObjectRef.current("objects", "customer"), CUSTOMER_KEY)).isEqualTo(text("under a customer key"));
        for (String key : List.of("spans", "stream")) {
            assertThat(get("objects", key)).isEqualTo(text("under a named key, appended"));
            assertThat(store.objects().head("objects", key).status().encryption()).isEqualTo(Encryption.named("vault"));
        }
        UploadInfo unfinished = store.uploads().list("objects", ListQuery.ALL, "").entries().getFirst();
        complete(new UploadRef("objects", "unfinished", unfinished.id()));
        for (String key : List.of("multipart", "unfinished")) {
            assertThat(get("objects", key)).isEqualTo(text("123456789"));
            assertThat(store.objects().head("objects", key)).extracting(ObjectInfo::parts, ObjectInfo::checksum)
                    .containsExactly(1, Checksum.of(ChecksumAlgorithm.CRC32C, HexFormat.of().parseHex("e3069283")));
        }
    }

    private void checkVersions() throws IOException {
        List<VersionInfo> versions = store.objects().listVersions("versions", ListQuery.ALL, "").page().entries();
        assertThat(versions).extracting(VersionInfo::marker).containsExactly(true, false, false, false);
        List<ObjectRef> refs = versions.stream()
                .map(version -> new ObjectRef("versions", "key", version.object().status().version())).toList();
        assertThat(get(refs.get(1), null)).isEqualTo(text("latest"));
        assertThat(store.traits().retention(refs.get(1)))
                .contains(new Retention(Retention.Mode.GOVERNANCE, Instant.parse("2025-01-08T12:00:00Z")));
        assertThat(get(refs.get(2), null)).isEqualTo(text("held"));
        assertThat(store.traits().retention(refs.get(2))).contains(new Retention(Retention.Mode.COMPLIANCE, LATER));
        assertThat(store.traits().legalHold(refs.get(2))).isTrue();
        assertThat(get(new ObjectRef("versions", "key", "null"), null)).isEqualTo(text("before versioning"));
    }

    private void writeFiles() {
        store.buckets().setFileDefaults("files", DEFAULTS);
        Volume files = store.files("files");
        long directory = create(files, ALICE, "directory", NewFile.of(FileType.DIRECTORY, NewAttributes.NONE));
        long sparse = create(files, ALICE, "sparse", NewFile.of(FileType.REGULAR, NewAttributes.NONE));
        write(files, sparse, FAR, text("far away"));
        write(files, sparse, FAR + 4, text("AW"));
        write(files, sparse, 0, text("start"));
        files.directories().link(ALICE, sparse, directory, "link");
        files.inodes().setXattr(ALICE, sparse, "colour", text("blue"), Inodes.Presence.EITHER);
        files.inodes().set(ALICE, sparse, NewAttributes.NONE.withMode(02754).withOwner(null, 7).withTimes(11L, 22L),
                null);
        create(files, ALICE, "symlink", NewFile.symlink(NewAttributes.NONE, text("directory/link")));
        create(files, ALICE, "exclusive", NewFile.exclusive(NewAttributes.NONE, 42));
        create(files, User.ROOT, "device", NewFile.device(FileType.BLOCK_DEVICE, NewAttributes.NONE, 8L << 32 | 1));
        write(files, create(files, ALICE, "old name", NewFile.of(FileType.REGULAR, NewAttributes.NONE)), 0, text("a "));
    }

    private void checkFiles() {
        assertThat(store.buckets().fileDefaults("files")).isEqualTo(DEFAULTS);
        Volume files = store.files("files");
        assertThat(files.directories().list(ALICE, Volume.ROOT, 0, 10).entries())
                .extracting(DirectoryEntry::name, entry -> entry.file().type())
                .containsExactly(tuple("directory", FileType.DIRECTORY), tuple("sparse", FileType.REGULAR),
                        tuple("symlink", FileType.SYMLINK), tuple("exclusive", FileType.REGULAR),
                        tuple("device", FileType.BLOCK_DEVICE), tuple("renamed in the tail", FileType.REGULAR));
        FileInfo sparse = files.directories().lookup(ALICE, find(files, "directory"), "link");
        assertThat(sparse)
                .extracting(FileInfo::inode, FileInfo::mode, FileInfo::uid, FileInfo::gid, FileInfo::links,
                        FileInfo::size, FileInfo::storedBytes, FileInfo::accessed, FileInfo::modified)
                .containsExactly(find(files, "sparse"), 02754, 1000, 7, 2, FAR + 8, 13L, 11L, 22L);
        assertThat(read(files, sparse.inode(), 0, 7)).isEqualTo(text("start\0\0"));
        assertThat(read(files, sparse.inode(), FAR - 1, 99)).isEqualTo(text("\0far AWay"));
        assertThat(files.inodes().getXattr(ALICE, sparse.inode(), "colour")).isEqualTo(text("blue"));
        assertThat(files.inodes().readLink(find(files, "symlink"))).isEqualTo(text("directory/link"));
        assertThat(files.inodes().get(find(files, "device")).device()).isEqualTo(8L << 32 | 1);
        assertThat(create(files, ALICE, "exclusive", NewFile.exclusive(NewAttributes.NONE, 42)))
                .isEqualTo(find(files, "exclusive"));
        assertThat(read(files, find(files, "renamed in the tail"), 0, 99)).isEqualTo(text("a tail"));
    }

    private static long create(Volume files, User user, String name, NewFile file) {
        return files.directories().create(user, Volume.ROOT, name, file).file().inode();
    }

    private static void write(Volume files, long inode, long offset, byte[] bytes) {
        files.contents().write(ALICE, inode, offset, ByteBuffer.wrap(bytes), Contents.UNFENCED);
        files.contents().commit(inode);
    }
}
