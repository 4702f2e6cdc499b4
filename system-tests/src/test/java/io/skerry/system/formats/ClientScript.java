package io.skerry.system.formats;

import io.skerry.api.Admin;
import io.skerry.api.BodyOptions;
import io.skerry.api.BucketOption;
import io.skerry.api.BucketSettings;
import io.skerry.api.BucketStore;
import io.skerry.api.ChecksumAlgorithm;
import io.skerry.api.ChecksumPlan;
import io.skerry.api.CompletedPart;
import io.skerry.api.Deletion;
import io.skerry.api.DeviceClass;
import io.skerry.api.ListQuery;
import io.skerry.api.ObjectInfo;
import io.skerry.api.ObjectMetadata;
import io.skerry.api.ObjectReader;
import io.skerry.api.ObjectRef;
import io.skerry.api.ObjectStore;
import io.skerry.api.PartInfo;
import io.skerry.api.Precondition;
import io.skerry.api.Protection;
import io.skerry.api.Renaming;
import io.skerry.api.StoreException;
import io.skerry.api.TraitStore;
import io.skerry.api.UploadInfo;
import io.skerry.api.UploadRef;
import io.skerry.api.UploadStore;
import io.skerry.api.WriteOptions;
import io.skerry.api.access.Acl;
import io.skerry.api.access.KeyTerms;
import io.skerry.api.file.Contents;
import io.skerry.api.file.Directories;
import io.skerry.api.file.Export;
import io.skerry.api.file.FileDefaults;
import io.skerry.api.file.Inodes;
import io.skerry.api.file.Lease;
import io.skerry.api.file.Locks;
import io.skerry.api.file.NewAttributes;
import io.skerry.api.file.NewFile;
import io.skerry.api.file.OpenFile;
import io.skerry.api.file.RangeLock;
import io.skerry.api.file.Share;
import io.skerry.api.file.Subnet;
import io.skerry.api.file.User;
import io.skerry.api.file.Volume;
import io.skerry.api.setting.Retention;
import io.skerry.client.SkerryClient;
import io.skerry.client.wire.Backups;
import io.skerry.client.wire.Frame;
import io.skerry.client.wire.Operation;
import io.skerry.client.wire.Out;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Has the real client make every call of the native protocol, and then read back what each change did. */
record ClientScript(SkerryClient client) {
    private static final String BUCKET = "wire";
    private static final User ALICE = Stock.ALICE;

    void run() throws IOException {
        backUp();
        changeBuckets();
        changeObjects();
        upload();
        changeTraits();
        changeFiles();
        administer();
    }

    /** Gives the calls that the client makes only after a loss or a wait, each to follow the one that it is about. */
    static Optional<String> sequelOf(String request) {
        byte[] call = Line.payloadOf(request.split(" ", -1)[0]);
        if (Line.operationOf(request).equals(Operation.BEGIN_LEASE)) {
            return Optional.of(callOf(Operation.RENEW_LEASE, new byte[8], Arrays.copyOfRange(call, 15, 23)));
        }
        Set<Operation<?>> oneOfEachResult = Set.of(Operation.COPY, Operation.DELETE, Operation.RENAME_OBJECT,
                Operation.CREATE_UPLOAD, Operation.COPY_PART, Operation.LINK, Operation.RENAME, Operation.REMOVE);
        return oneOfEachResult.contains(Line.operationOf(request))
                ? Optional
                        .of(callOf(Operation.RECALL, Arrays.copyOfRange(call, 2, 10), Arrays.copyOfRange(call, 11, 35)))
                : Optional.empty();
    }

    private static String callOf(Operation<?> operation, byte[] bucket, byte[] argument) {
        return Line.frame(Frame.Kind.CALL, new Out().writeShort(operation.code()).writeRaw(bucket).writeBoolean(false)
                .writeBytes(argument).toBytes());
    }

    private void backUp() {
        Backups backups = client.backups();
        byte[] none = {0};
        backups.repositoryKey();
        backups.controlState();
        Backups.Hold hold = backups.hold(7, "dedup");
        backups.renewHolds(7);
        backups.readRows(hold, Stock.text("k"));
        backups.readPack(hold.bucket(), none);
        backups.release(7, hold.bucket());
        mayBeRefused(() -> backups.checkRestore("backup"), () -> backups.beginRestore("backup", none, "no secret"),
                () -> backups.reserve(none, none), () -> backups.writeRows(BUCKET, none),
                () -> backups.writePack(BUCKET, none), () -> backups.publish(none, "no secret"), backups::endRestore);
    }

    private void changeBuckets() {
        BucketStore buckets = client.buckets();
        buckets.create(BUCKET, BucketSettings.DEFAULT);
        buckets.create("brief", new BucketSettings(true, Protection.coded(5, 3), DeviceClass.BULK));
        buckets.change("brief", Protection.copies(2), DeviceClass.FAST);
        for (Stock.Setting<?> setting : Stock.SETTINGS) {
            String bucket = setting.option() == BucketOption.POLICY ? setting.bucket() : "brief";
            setting.set(client, bucket);
            buckets.option(bucket, setting.option());
        }
        buckets.delete("brief");
        buckets.setFileDefaults(BUCKET, new FileDefaults(1000, 100, 0640, 0750));
        buckets.fileDefaults(BUCKET);
        buckets.hasPublicPolicy("objects");
        buckets.locate(BUCKET);
        buckets.get("dedup");
        buckets.list();
    }

    private void changeObjects() throws IOException {
        ObjectStore objects = client.objects();
        Stock stock = new Stock(client);
        ObjectInfo first = stock.put(BUCKET, "a/one", Stock.text("123456789"),
                WriteOptions.NONE.withTags(Map.of("size", "small")).withAcl(Acl.canned("authenticated-read")),
                ChecksumAlgorithm.SHA256);
        stock.put("objects", "hidden", Stock.text("hidden"), WriteOptions.NONE.withCustomerKey(Stock.CUSTOMER_KEY),
                null);
        objects.head(ObjectRef.current("objects", "customer"), Stock.CUSTOMER_KEY);
        try (ObjectReader reader = objects.openUnread(BUCKET, "a/one")) {
            reader.transferTo(2, 5, OutputStream.nullOutputStream());
            objects.copy(reader, BUCKET, "copy", ObjectMetadata.EMPTY, Precondition.ABSENT,
                    ChecksumAlgorithm.CRC64NVME);
        }
        try (ObjectReader reader = objects.open("objects", "spans")) {
            reader.part(2);
        }
        objects.rename(BUCKET,
                new Renaming("copy", "b", Precondition.matching(first.etag()), Precondition.ABSENT, "t"));
        objects.deleteAll("objects", List.of("hidden", "missing"));
        objects.list("objects", new ListQuery("h", "", "", 1));
        objects.list(BUCKET, new ListQuery("", "/", "0", 2));
        objects.listVersions("versions", new ListQuery("k", "", "", 3), "");
        Stock.send(objects.append(BUCKET, "b", 9, new BodyOptions(2, true, null)), Stock.text("ab"));
        objects.delete(BUCKET, Deletion.of("b"));
        mayBeRefused(() -> objects.head("versions", "key"));
        objects.deleteEach(BUCKET,
                List.of(Deletion.of("b"), new Deletion("a/one", null, Precondition.matching("x"), true)));
    }

    private void upload() throws IOException {
        UploadStore uploads = client.uploads();
        UploadRef upload = new UploadRef(BUCKET, "parts",
                uploads.create(BUCKET, "parts", Stock.METADATA, new ChecksumPlan(ChecksumAlgorithm.SHA1, false)).id());
        PartInfo part = Stock.send(uploads.putPart(upload, 2, new BodyOptions(4, true, ChecksumAlgorithm.SHA1)),
                Stock.text("part"));
        try (ObjectReader source = client.objects().open(BUCKET, "a/one")) {
            uploads.copyPart(upload, 5, source, 1, 3);
        }
        uploads.listParts(upload, 2, 9);
        uploads.complete(upload, List.of(new CompletedPart(2, part.etag(), part.checksum())), Precondition.ABSENT, null,
                4);
        new Stock(client).get(BUCKET, "parts");
        UploadInfo unfinished = uploads.list("objects", ListQuery.ALL, "").entries().getFirst();
        uploads.abort(new UploadRef("objects", unfinished.key(), unfinished.id()));
        uploads.list("objects", ListQuery.ALL, "");
    }

    private void changeTraits() {
        TraitStore traits = client.traits();
        ObjectRef object = new ObjectRef("versions", "key", ObjectRef.NULL_VERSION);
        traits.setTags(object, Map.of("age", "old"));
        traits.tags(object);
        traits.setAcl(object, Acl.canned("public-read-write"));
        traits.acl(object);
        traits.setRetention(object, new Retention(Retention.Mode.GOVERNANCE, Stock.LATER), true);
        traits.retention(object);
        traits.setLegalHold(object, true);
        traits.legalHold(object);
        client.objects().head(object, null);
    }

    private void changeFiles() {
        Volume files = client.files(BUCKET);
        Directories names = files.directories();
        long directory = Stock.find(files, "a");
        long file = names.create(ALICE, Volume.ROOT, "file", NewFile.exclusive(NewAttributes.NONE.withMode(0604), 9))
                .file().inode();
        files.inodes().readLink(names.create(ALICE, directory, "symlink",
                NewFile.symlink(NewAttributes.NONE, Stock.text("../file"))).file().inode());
        names.link(ALICE, file, directory, "link");
        names.rename(ALICE, directory, "link", Volume.ROOT, "moved", false);
        names.remove(ALICE, directory, "symlink", Directories.Removal.NOT_DIRECTORY);
        names.list(ALICE, Volume.ROOT, 3, 9);

        Contents contents = files.contents();
        contents.write(ALICE, file, 5000, ByteBuffer.wrap(Stock.text("written")), Contents.UNFENCED);
        contents.commit(file);
        contents.append(ALICE, file, ByteBuffer.wrap(Stock.text(" on")));
        contents.deallocate(ALICE, file, 5001, 2);
        contents.copy(ALICE, file, 5003, file, 5010, 4);
        contents.fence(file, 0);
        contents.map(ALICE, file, 4000, 2000);
        Stock.read(files, file, 4999, 20);
        files.inodes().set(ALICE, file, new NewAttributes(0640, 1000, 7, 5012L, 11L, 22L), null);
        files.inodes().setXattr(ALICE, file, "kept", Stock.text("value"), Inodes.Presence.ABSENT);
        files.inodes().setXattr(ALICE, file, "brief", new byte[0], Inodes.Presence.EITHER);
        files.inodes().removeXattr(ALICE, file, "brief");
        files.inodes().listXattrs(ALICE, file);
        files.inodes().getXattr(ALICE, file, "kept");
        files.inodes().get(file);
        files.space();
        lock(files.locks(), file);
    }

    private void lock(Locks locks, long file) {
        Duration term = Duration.ofMinutes(2);
        client.leases().begin(11, Stock.text("client"), 12, term, _ -> false);
        Lease lease = client.leases().begin(13, Stock.text("client"), 12, term, _ -> true);
        lease.endReclaim();
        try (OpenFile open = locks.open(lease, ALICE, file, Share.READ, false)) {
            open.change(ALICE, Share.WRITE);
            locks.lock(lease, file, new RangeLock(Stock.text("one"), 10, 19, true), false);
            locks.unlock(lease, file, Stock.text("one"), 10, 14);
            locks.test(lease, file, new RangeLock(Stock.text("two"), 0, -1, false));
        }
        lease.end();
    }

    private void administer() {
        Admin admin = client.admin();
        String node = admin.status().nodes().getFirst().id();
        String key = admin.listKeys().stream().filter(each -> !each.root()).findAny().orElseThrow().accessKey();
        admin.changeKey(key, new KeyTerms(true, Stock.LATER, null));
        admin.listKeys();
        admin.deleteKey(key);
        admin.createTenant("brief");
        admin.createKey("brief", KeyTerms.NONE.withExpiry(Stock.LATER));
        admin.createNamedKey("brief", "named");
        admin.listNamedKeys("brief");
        admin.rotateTenantKey("brief");
        admin.destroyTenant("brief");
        admin.listTenants();
        admin.addExport(new Export(BUCKET, Subnet.parse("198.51.100.0/24"), true, false, true));
        admin.removeExports("files", Stock.EXPORT.network());
        admin.listExports();
        admin.nfsServers();
        admin.startScrub();
        mayBeRefused(() -> admin.drainNode(node), () -> admin.resumeNode(node), () -> admin.removeNode(node, true),
                () -> admin.moveBucket(BUCKET, 2));
        admin.rotateMasterKey();
        admin.rotateClusterSecret("not-a-real-rotated-secret");
    }

    private static void mayBeRefused(Runnable... calls) {
        for (Runnable call : calls) {
            try {
                call.run();
            } catch (StoreException _) {
                // A lone node with buckets can only refuse these, and the refusal is what is recorded.
            }
        }
    }
}
