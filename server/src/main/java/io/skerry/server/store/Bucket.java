package io.skerry.server.store;

import static java.util.Objects.requireNonNull;

import io.skerry.api.Deletion;
import io.skerry.api.DeletionOutcome;
import io.skerry.api.Precondition;
import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.api.setting.CustomerKey;
import io.skerry.api.setting.StorageClass;
import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Id;
import io.skerry.server.control.BucketRecord;
import io.skerry.server.control.ControlView;
import io.skerry.server.control.NodeRecord;
import io.skerry.server.crypto.BadSealException;
import io.skerry.server.crypto.Key;
import io.skerry.server.crypto.Sealer;
import io.skerry.server.namespace.Blob;
import io.skerry.server.namespace.BucketRow;
import io.skerry.server.namespace.BucketView;
import io.skerry.server.namespace.FileCommand;
import io.skerry.server.namespace.Lookup;
import io.skerry.server.namespace.ObjectCommand;
import io.skerry.server.namespace.Receipt;
import io.skerry.server.namespace.Request;
import io.skerry.server.namespace.ShardCommand;
import io.skerry.server.namespace.Traits;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A bucket as one copy of the control state describes it. Its calls follow it if it has moved since. */
public final class Bucket {
    /** Far longer than a move pauses a bucket. */
    private static final long FOLLOW_NANOS = TimeUnit.SECONDS.toNanos(10);
    private static final long FOLLOW_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(10);
    /** An old epoch is safe to stamp, since the worst that the shard can do is refuse it. */
    private static final long EPOCH_TRUST_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

    private final Catalog catalog;
    private final BucketRecord record;
    private final BucketKeys keys;
    private final Supplier<Options> options;
    private final Shard home;
    private final AtomicReference<@Nullable Epoch> epoch;
    /** What new bytes are sealed under, and whether they go to bulk devices. */
    private final Key key;
    private final boolean cold;

    private record Epoch(long number, long readAtNanos) {}

    Bucket(Catalog catalog, BucketRecord record, Key key, ControlView view) {
        this.catalog = catalog;
        this.record = record;
        this.keys = new BucketKeys(catalog, record.tenant(), key);
        this.options = new Once<>(() -> Options.of(view, record));
        this.home = catalog.shard(record.home().shard());
        this.epoch = new AtomicReference<>();
        this.key = key;
        this.cold = false;
    }

    private Bucket(Bucket whole, Key key, boolean cold) {
        this.catalog = whole.catalog;
        this.record = whole.record;
        this.keys = whole.keys;
        this.options = whole.options;
        this.home = whole.home;
        this.epoch = whole.epoch;
        this.key = key;
        this.cold = cold;
    }

    /** The bucket as it seals, opens and places the bytes of an object with these traits. */
    Bucket holding(Traits traits, @Nullable CustomerKey customerKey) {
        Key sealing = keys.of(traits, customerKey);
        boolean isCold = traits.storageClass() == StorageClass.STANDARD_IA;
        return sealing.id() == key.id() && isCold == cold ? this : new Bucket(this, sealing, isCold);
    }

    public long id() {
        return record.id();
    }

    public BucketRecord record() {
        return record;
    }

    String tenant() {
        return record.tenant();
    }

    public Options options() {
        return options.get();
    }

    public byte[] sealInline(byte[] plain, int length) {
        return Sealer.sealInline(key, plain, length);
    }

    public byte[] openInline(byte[] sealed) {
        try {
            return Sealer.openInline(key, sealed);
        } catch (BadSealException e) {
            throw new StoreException(Refusal.DAMAGED, "The file failed authentication", e);
        }
    }

    Key key() {
        return key;
    }

    Key keyOf(Blob blob) {
        return blob.keyId() == key.id() ? key : keys.byId(blob.keyId());
    }

    BucketKeys keys() {
        return keys;
    }

    boolean isCold() {
        return cold;
    }

    /** Inline bytes do not say which key they are under, so they are always under the bucket's own. */
    boolean mayInline() {
        return key.id() == keys.own().id();
    }

    /** Whether it seals under a customer key. */
    boolean hidesDigests() {
        return key.id() < 0;
    }

    String etagFor(String digest) {
        return hidesDigests() ? key.mask(digest) : digest;
    }

    /** Whether the chunks of one can serve the other as they are. */
    boolean storesAs(Bucket other) {
        return id() == other.id() && key.id() == other.key.id() && cold == other.cold;
    }

    public long now() {
        return home.now();
    }

    public <T> T read(Lookup<T> lookup) {
        return follow(shard -> shard.read(id(), lookup));
    }

    public byte[] submit(ShardCommand command) {
        return submit(command, now());
    }

    public <T> T call(FileCommand<T> command) {
        return command.readResult(new Decoder(submit(command)));
    }

    byte[] submit(ShardCommand command, long now) {
        ShardCommand tied = Requests.tie(command, true);
        return follow(shard -> shard.submit(id(), tied, now));
    }

    /** A failure may leave some keys deleted. */
    void deleteAll(List<String> names) {
        Requests.tieAll(
                Shard.deletionsOf(names, name -> name, some -> new ShardCommand.DeleteObjects(some, Precondition.NONE)))
                .forEach(this::submitTogether);
    }

    /** The same goes for this. */
    List<DeletionOutcome> deleteEach(List<Deletion> deletions) {
        List<DeletionOutcome> outcomes = new ArrayList<>();
        for (List<ShardCommand> commands : Shard.deletionsOf(deletions, Deletion::key, ObjectCommand.DeleteEach::new)) {
            submitTogether(commands).forEach(result -> outcomes.addAll(ObjectCommand.DeleteEach.outcomesIn(result)));
        }
        return outcomes;
    }

    /** Lets no more of a request be applied, and says what was. */
    public Receipt recall(Request request) {
        return Receipt.read(new Decoder(submit(new ShardCommand.Recall(request))));
    }

    /** The leader of the bucket's shard as this node last saw it, unless that is this node or is not known. */
    public @Nullable NodeRecord leaderElsewhere() {
        Id leader = home.leader();
        return leader == null || leader.equals(catalog.cluster().self())
                ? null
                : catalog.cluster().topology().node(leader);
    }

    /** Checks that the bucket exists, which finds its leader. */
    public NodeRecord findLeader() {
        liveRow();
        return likelyLeader();
    }

    /** The leader that the last call found. If that has just been lost, this node stands in. */
    public NodeRecord likelyLeader() {
        NodeRecord leader = leaderElsewhere();
        return leader != null ? leader : requireNonNull(catalog.cluster().topology().node(catalog.cluster().self()));
    }

    public BucketRow liveRow() {
        return read(new Lookup.Blobs(List.of())).bucket();
    }

    /** The epoch to stamp on a piece that is placed now. */
    long epoch() {
        Epoch known = epoch.get();
        long now = System.nanoTime();
        if (known == null || now - known.readAtNanos() > EPOCH_TRUST_NANOS) {
            known = new Epoch(liveRow().epoch(), now);
            epoch.set(known);
        }
        return known.number();
    }

    private List<byte[]> submitTogether(List<ShardCommand> commands) {
        byte[][] results = new byte[commands.size()][];
        return follow(shard -> shard.submitTogether(id(), commands, results));
    }

    /** A call that is refused as moving has done nothing, so it can be made again in the bucket's new shard. */
    private <T> T follow(Function<Shard, T> call) {
        Shard shard = home;
        for (long endNanos = System.nanoTime() + FOLLOW_NANOS;;) {
            try {
                return call.apply(shard);
            } catch (StoreException e) {
                boolean moving = e.refusal() == Refusal.MOVING && System.nanoTime() - endNanos < 0;
                if (!moving && e.refusal() != Refusal.NO_SUCH_BUCKET) {
                    throw e;
                }
                BucketRecord latest = latestRecord();
                if (!moving) {
                    throw e;
                }
                if (latest.home().shard() == shard.number()) {
                    LockSupport.parkNanos(FOLLOW_PAUSE_NANOS);
                }
                shard = catalog.shard(latest.home().shard());
            }
        }
    }

    private BucketRecord latestRecord() {
        BucketRecord latest = catalog.cluster().mirror().latest().view().bucket(record.name());
        if (latest == null) {
            throw BucketView.noSuchBucket();
        }
        if (latest.id() != id()) {
            // This node's copy may have been out of date all along, and then "no such bucket" would be a lie.
            throw new StoreException(Refusal.UNAVAILABLE, "The bucket was deleted and made anew: try again");
        }
        return latest;
    }
}
