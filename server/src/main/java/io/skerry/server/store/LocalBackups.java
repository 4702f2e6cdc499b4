package io.skerry.server.store;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.client.wire.Backups;
import io.skerry.server.access.Policy;
import io.skerry.server.cluster.BucketPlan;
import io.skerry.server.cluster.ControlState;
import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.FormatException;
import io.skerry.server.control.AccessKeyRecord;
import io.skerry.server.control.BucketRecord;
import io.skerry.server.control.ControlCommand;
import io.skerry.server.control.ControlView;
import io.skerry.server.control.NamedKeyRecord;
import io.skerry.server.control.Restores;
import io.skerry.server.control.SavedControl;
import io.skerry.server.control.SavedControl.SavedBucket;
import io.skerry.server.control.TenantRecord;
import io.skerry.server.crypto.BadSealException;
import io.skerry.server.namespace.BucketRow;
import io.skerry.server.namespace.RestoreCommand;
import io.skerry.server.namespace.SavedRow;
import io.skerry.server.pieces.Pieces;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;

/** This node's side of backups and restores. Between calls it remembers nothing but {@link Holds}. */
public final class LocalBackups implements Backups {
    private static final int COMMAND_ROWS = 2048;
    private static final int COMMAND_BYTES = 160 * 1024;

    private final Catalog catalog;
    private final Holds holds;
    private final Packs packs;
    private final KeyedCommands keyed;

    public LocalBackups(Catalog catalog, Pieces pieces, Pins pins) {
        this.catalog = catalog;
        this.holds = new Holds(catalog, pins);
        this.packs = new Packs(catalog, pieces);
        this.keyed = new KeyedCommands(catalog);
    }

    public Backups forKey(String accessKey) {
        Catalog.Holder holder = catalog.holder(accessKey);
        if (holder == null || !holder.principal().root()) {
            throw new StoreException(Refusal.DENIED, "Only the root key may back up and restore");
        }
        return this;
    }

    @Override
    public byte[] repositoryKey() {
        return BackupKeys.repositoryKey(catalog.keys(), Objects.requireNonNull(latest().cluster()));
    }

    @Override
    public byte[] controlState() {
        ControlView view = latest();
        return SavedControl.of(view, catalog.cluster().destroyedTenants()).encode();
    }

    @Override
    public Hold hold(long backup, String bucket) {
        return holds.hold(backup, bucket);
    }

    @Override
    public void renewHolds(long backup) {
        holds.keep(backup, 0, true);
    }

    @Override
    public void release(long backup, long bucket) {
        holds.keep(backup, bucket, false);
    }

    @Override
    public byte[] readRows(Hold hold, byte[] from) {
        return holds.rows(hold, from);
    }

    @Override
    public byte[] readPack(long bucket, byte[] chunks) {
        return packs.read(catalog.existing(bucket), parsed(() -> new Decoder(chunks).list(Decoder::id)));
    }

    @Override
    public void checkRestore(String backup) {
        Restores.check(latest(), backup);
    }

    @Override
    public void beginRestore(String backup, byte[] control, String secret) {
        SavedControl saved = controlIn(control);
        BackupKeys old = parsed(() -> BackupKeys.open(saved, secret));
        submit(new ControlCommand.BeginRestore(backup, saved.lastBucket()));
        saved.destroyedTenants().forEach(name -> submit(new ControlCommand.RetireTenant(name)));
        for (TenantRecord tenant : saved.tenants()) {
            if (!latest().hasTenant(tenant.name())) {
                keyed.submit(_ -> new ControlCommand.AddTenant(catalog.keys().newTenant(tenant.name())));
            }
        }
        for (NamedKeyRecord key : saved.namedKeys()) {
            if (latest().namedKey(key.tenant(), key.name()) == null) {
                keyed.submitUnder(key.tenant(),
                        owner -> new ControlCommand.AddNamedKey(old.rewrap(key, catalog.keys(), owner)));
            }
        }
        long foundedMillis = latest().rootKey().createdMillis();
        for (AccessKeyRecord key : saved.accessKeys()) {
            if (latest().accessKey(key.accessKey()) == null) {
                keyed.submitUnder(key.tenant(),
                        owner -> new ControlCommand.AddAccessKey(
                                new AccessKeyRecord(key.accessKey(), key.tenant(), key.root(),
                                        key.generated(), Math.min(key.createdMillis(), foundedMillis - 1),
                                        old.rewrap(key, catalog.keys(), owner), key.terms())));
            }
        }
    }

    @Override
    public long reserve(byte[] control, byte[] row) {
        BucketRecord saved = bucketOf(controlIn(control)).record();
        BucketRow savedRow = parsed(() -> BucketRow.decode(row));
        ControlState state = catalog.cluster().mirror().latest();
        int shard = new BucketPlan(state.groups(), state.buckets()).shardForNewBucket().number();
        submit(new ControlCommand.ReserveBucket(new BucketRecord(0, saved.name(), saved.tenant(), saved.createdMillis(),
                new byte[0], saved.settings(), 0, BucketRecord.Home.in(shard))));
        if (isRestored(saved)) {
            return 0;
        }
        BucketRecord bucket = reserved(saved.name());
        submit(bucket, new RestoreCommand.Begin(savedRow, Catalog.opening(state, bucket)));
        return bucket.id();
    }

    @Override
    public void writeRows(String name, byte[] rows) {
        BucketRecord bucket = reserved(name);
        List<SavedRow> moved = parsed(() -> SavedRow.movedAll(rows, bucket.id()));
        WorkBudget.split(moved, COMMAND_ROWS, SavedRow::bytes, COMMAND_BYTES)
                .forEach(some -> submit(bucket, new RestoreCommand.PutRows(some)));
    }

    @Override
    public void writePack(String name, byte[] pack) {
        BucketRecord bucket = reserved(name);
        packs.write(bucket, parsed(() -> Packs.parse(pack)));
    }

    @Override
    public void publish(byte[] control, String secret) {
        SavedControl all = controlIn(control);
        SavedBucket saved = bucketOf(all);
        if (isRestored(saved.record())) {
            return;
        }
        BackupKeys old = parsed(() -> BackupKeys.open(all, secret));
        BucketRecord bucket = reserved(saved.record().name());
        submit(bucket, new RestoreCommand.Finish());
        saved.options().forEach(option -> submit(new ControlCommand.RestoreOption(
                new ControlCommand.SetOption(bucket.name(), bucket.id(), option.code(), option.value()))));
        keyed.submitUnder(bucket.tenant(),
                owner -> new ControlCommand.PublishBucket(new BucketRecord(bucket.id(), bucket.name(), bucket.tenant(),
                        bucket.createdMillis(), old.rewrap(saved.record(), catalog.keys(), owner), bucket.settings(),
                        bucket.generation(), bucket.home()), saved.exports()));
    }

    @Override
    public void endRestore() {
        submit(new ControlCommand.EndRestore());
    }

    /** A client whose key is back may have made a bucket of that name meanwhile, which must not pass for it. */
    private boolean isRestored(BucketRecord saved) {
        BucketRecord present = latest().bucket(saved.name());
        if (present != null && present.createdMillis() != saved.createdMillis()) {
            throw new StoreException(Refusal.BUCKET_EXISTS, "A new bucket named " + saved.name()
                    + " was made during the restore: delete it, and run the restore again");
        }
        return present != null;
    }

    private BucketRecord reserved(String name) {
        BucketRecord bucket = latest().reserved(name);
        if (bucket == null) {
            throw new StoreException(Refusal.INVALID_REQUEST, "No bucket of that name is being restored");
        }
        return bucket;
    }

    private static SavedBucket bucketOf(SavedControl control) {
        if (control.buckets().size() != 1) {
            throw new StoreException(Refusal.INVALID_ARGUMENT, "Buckets are restored one at a time");
        }
        return control.buckets().getFirst();
    }

    private ControlView latest() {
        return catalog.cluster().mirror().latest().view();
    }

    private void submit(ControlCommand command) {
        catalog.cluster().submit(command);
    }

    private void submit(BucketRecord bucket, RestoreCommand command) {
        catalog.shard(bucket.home().shard()).submit(bucket.id(), command);
    }

    /** Reads its options and policies too: one that a node cannot read would fail every request that meets it. */
    static SavedControl controlIn(byte[] saved) {
        return parsed(() -> {
            SavedControl control = SavedControl.decode(saved);
            control.accessKeys().stream().map(key -> key.terms().policy()).filter(Objects::nonNull)
                    .forEach(Policy::ofKey);
            for (SavedBucket bucket : control.buckets()) {
                for (SavedControl.Option option : bucket.options()) {
                    if (OptionCodec.decode(option.code(), option.value()) instanceof String policy) {
                        Policy.ofBucket(bucket.record().name(), policy);
                    }
                }
            }
            return control;
        });
    }

    private static <T> T parsed(Supplier<T> reading) {
        try {
            return reading.get();
        } catch (FormatException | BadSealException | IllegalArgumentException e) {
            throw new StoreException(Refusal.INVALID_ARGUMENT, "The node cannot read the backup: " + e.getMessage());
        }
    }
}
