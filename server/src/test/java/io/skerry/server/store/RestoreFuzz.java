package io.skerry.server.store;

import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.Admin;
import io.skerry.api.BodyOptions;
import io.skerry.api.BucketOption;
import io.skerry.api.BucketSettings;
import io.skerry.api.CompletedPart;
import io.skerry.api.Credentials;
import io.skerry.api.Expected;
import io.skerry.api.ObjectMetadata;
import io.skerry.api.PartInfo;
import io.skerry.api.Precondition;
import io.skerry.api.Store;
import io.skerry.api.StoreException;
import io.skerry.api.UploadRef;
import io.skerry.api.Writer;
import io.skerry.api.access.Acl;
import io.skerry.api.access.KeyTerms;
import io.skerry.api.file.Contents;
import io.skerry.api.file.Export;
import io.skerry.api.file.FileType;
import io.skerry.api.file.Inodes;
import io.skerry.api.file.NewAttributes;
import io.skerry.api.file.NewFile;
import io.skerry.api.file.Subnet;
import io.skerry.api.file.User;
import io.skerry.api.file.Volume;
import io.skerry.api.setting.Due;
import io.skerry.api.setting.LifecycleAction;
import io.skerry.api.setting.LifecycleFilter;
import io.skerry.api.setting.LifecycleRule;
import io.skerry.api.setting.Versioning;
import io.skerry.client.wire.Backups;
import io.skerry.server.access.Policy;
import io.skerry.server.cluster.ControlState;
import io.skerry.server.codec.Encoder;
import io.skerry.server.codec.FormatException;
import io.skerry.server.codec.Id;
import io.skerry.server.control.BucketRecord;
import io.skerry.server.control.ControlCommand;
import io.skerry.server.control.ControlMachine;
import io.skerry.server.control.ControlQuery;
import io.skerry.server.control.ControlView;
import io.skerry.server.control.SavedControl;
import io.skerry.server.kv.Changes;
import io.skerry.server.kv.MemoryRows;
import io.skerry.server.kv.SortedRows;
import io.skerry.server.namespace.BucketRow;
import io.skerry.server.namespace.RestoreCommand;
import io.skerry.server.namespace.SavedRow;
import io.skerry.server.namespace.ShardCommand;
import io.skerry.server.namespace.ShardMachine;
import io.skerry.server.node.Node;
import io.skerry.server.node.NodeConfig;
import io.skerry.server.node.StartException;
import io.skerry.server.raft.Machine;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * What a restore sends to a node: saved rows, a pack, a bucket's row or the control state, after a byte that says
 * which. Whatever the node has read it proposes, so the state machines must take it: any exception but a refusal would
 * stop every replica, at every start.
 */
public final class RestoreFuzz {
    private static final String BUCKET = "bucket";
    private static final long NEW_ID = 9;
    private static final ShardCommand.OpenBucket HERE = new ShardCommand.OpenBucket(1, 0, 0);

    private final List<byte[]> saved;
    private final BucketRow row;
    private final byte[] founding;

    public RestoreFuzz(Path folder) throws StartException {
        try (Node node = Node.start(NodeConfig.of(folder))) {
            fill(node.root());
            Backups cluster = node.backups(node.rootCredentials().accessKey());
            Backups.Hold hold = cluster.hold(1, BUCKET);
            List<SavedRow> rows = SavedRow.Page.decode(cluster.readRows(hold, new byte[0])).rows();
            Id chunk = rows.stream().filter(SavedRow::isChunk).findFirst().orElseThrow().chunk().id();
            row = BucketRow.decode(hold.row());
            saved = new ArrayList<>(
                    List.of(input(1, cluster.readPack(hold.bucket(), new Encoder().number(1).id(chunk).toBytes())),
                            input(2, hold.row()), input(3, cluster.controlState())));
            rows.forEach(each -> saved.add(input(0, new Encoder().list(List.of(each), SavedRow::write).toBytes())));
        }
        founding = KeyHierarchy.random().found(Id.random(), Id.random(), "a cluster secret",
                new Credentials("root", "a root secret"), false, Instant.EPOCH).encode();
    }

    public List<byte[]> seeds() {
        return saved;
    }

    public boolean accepts(byte[] input) {
        if (input.length == 0) {
            return false;
        }
        byte[] bytes = Arrays.copyOfRange(input, 1, input.length);
        Runnable proposal;
        try {
            proposal = switch (input[0] & 3) {
                case 0 -> restoring(row, SavedRow.movedAll(bytes, NEW_ID));
                case 1 -> {
                    List<Packs.Packed> pack = Packs.parse(bytes);
                    yield () -> assertThat(pack).allMatch(blob -> blob.sealed().length > blob.length());
                }
                case 2 -> restoring(BucketRow.decode(bytes), List.of());
                default -> restoring(LocalBackups.controlIn(bytes));
            };
        } catch (FormatException | StoreException _) {
            return false;
        }
        proposal.run();
        return true;
    }

    private static Runnable restoring(BucketRow bucket, List<SavedRow> rows) {
        return () -> {
            MemoryRows shard = new MemoryRows();
            for (RestoreCommand command : List.of(new RestoreCommand.Begin(bucket, HERE),
                    new RestoreCommand.PutRows(rows),
                    new RestoreCommand.Finish())) {
                apply(new ShardMachine(), NEW_ID, command.encode(1), shard);
            }
        };
    }

    /** Every node then reads the rows, and a bucket's options before its first request. */
    private Runnable restoring(SavedControl control) {
        return () -> {
            MemoryRows rows = new MemoryRows();
            ControlView view = new ControlView(rows);
            Consumer<ControlCommand> submit = command -> apply(new ControlMachine(), ControlMachine.SCOPE,
                    command.encode(), rows);
            apply(new ControlMachine(), ControlMachine.SCOPE, founding, rows);
            submit.accept(new ControlCommand.BeginRestore("backup", control.lastBucket()));
            control.destroyedTenants().forEach(name -> submit.accept(new ControlCommand.RetireTenant(name)));
            control.namedKeys().forEach(key -> submit.accept(new ControlCommand.AddNamedKey(key)));
            control.accessKeys().forEach(key -> submit.accept(new ControlCommand.AddAccessKey(key)));
            for (SavedControl.SavedBucket each : control.buckets()) {
                submit.accept(new ControlCommand.ReserveBucket(each.record()));
                BucketRecord bucket = view.reserved(each.record().name());
                each.options().forEach(option -> submit.accept(new ControlCommand.RestoreOption(
                        new ControlCommand.SetOption(bucket.name(), bucket.id(), option.code(), option.value()))));
                submit.accept(new ControlCommand.PublishBucket(bucket, each.exports()));
                assertThat(Options.of(view, bucket)).isNotNull();
            }
            view.accessKeys().stream().map(key -> key.terms().policy()).filter(Objects::nonNull).forEach(Policy::ofKey);
            assertThat(
                    new ControlState(new ControlQuery.ChangesSince(0).run(rows).appliedTo(SortedRows.EMPTY)).buckets())
                    .hasSizeLessThanOrEqualTo(control.buckets().size());
        };
    }

    private static void apply(Machine machine, long scope, byte[] command, MemoryRows rows) {
        Changes changes = new Changes(rows);
        try {
            machine.apply(scope, command, changes);
            changes.applyTo(rows);
        } catch (StoreException _) {
            // A refusal changes nothing.
        }
    }

    /** Leaves a row in each table that a backup keeps. */
    private static void fill(Store store) {
        store.buckets().create(BUCKET, BucketSettings.DEFAULT);
        store.admin().createNamedKey(Admin.DEFAULT_TENANT, "named");
        store.admin().createKey(Admin.DEFAULT_TENANT, KeyTerms.NONE.withPolicy("""
                {"Statement":{"Effect":"Allow","Action":"*","Resource":"*"}}"""));
        store.admin().addExport(new Export(BUCKET, Subnet.parse("127.0.0.1"), true, true, true));
        store.buckets().setOption(BUCKET, BucketOption.ACL, Acl.canned("public-read"));
        store.buckets().setOption(BUCKET, BucketOption.LIFECYCLE,
                List.of(LifecycleRule.of("a", LifecycleFilter.ALL, new LifecycleAction.Expire(Due.after(9)))));
        Volume files = store.files(BUCKET);
        long file = files.directories()
                .create(User.ROOT, Volume.ROOT, "f", NewFile.of(FileType.REGULAR, NewAttributes.NONE))
                .file().inode();
        files.contents().write(User.ROOT, file, 9000, ByteBuffer.allocate(10), Contents.UNFENCED);
        files.contents().commit(file);
        files.inodes().setXattr(User.ROOT, file, "a", new byte[1], Inodes.Presence.EITHER);
        store.buckets().setOption(BUCKET, BucketOption.VERSIONING, Versioning.ENABLED);
        store.objects().delete(BUCKET, "f", Precondition.NONE);
        for (String key : List.of("done", "unfinished")) {
            UploadRef upload = new UploadRef(BUCKET, key,
                    store.uploads().create(BUCKET, key, ObjectMetadata.EMPTY, null).id());
            try (Writer<PartInfo> writer = store.uploads().putPart(upload, 1, new BodyOptions(1, true, null))) {
                writer.write(ByteBuffer.allocate(1));
                CompletedPart part = new CompletedPart(1, writer.commit(Expected.NOTHING).etag(), null);
                if (key.equals("done")) {
                    store.uploads().complete(upload, List.of(part), Precondition.NONE, null, BodyOptions.UNKNOWN_SIZE);
                }
            }
        }
    }

    private static byte[] input(int kind, byte[] bytes) {
        return new Encoder().tag(kind).raw(bytes).toBytes();
    }
}
