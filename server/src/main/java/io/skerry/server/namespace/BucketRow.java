package io.skerry.server.namespace;

import static java.util.Objects.requireNonNullElse;

import io.skerry.api.file.FileDefaults;
import io.skerry.api.file.User;
import io.skerry.api.setting.ObjectLock;
import io.skerry.api.setting.Quota;
import io.skerry.api.setting.Versioning;
import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import java.util.Collections;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A bucket's state and counters. The command being applied changes them in place. */
public final class BucketRow {
    public static final long FIRST_EPOCH = 1;
    private static final int FORMAT = 1;

    /** Stored by position, so new states go last. A shard never removes a bucket's row. */
    public enum State {
        LIVE,
        /** Deleted for good, with rows still to be removed. */
        DELETED,
        PURGED,
        /** Live, and journalling its changes while its rows are copied to another shard. */
        LEAVING,
        /** Refusing everything while the last of them are. */
        FROZEN,
        /** Live in another shard, with rows still to be removed here. */
        DEPARTED,
        VACATED,
        /** Being copied here. */
        ARRIVING,
        /** Being rebuilt from a backup, under an id that no name leads to yet. */
        RESTORING;

        public boolean isLive() {
            return this == LIVE || this == LEAVING;
        }

        public boolean isDeleted() {
            return this == DELETED || this == PURGED;
        }

        public boolean needsPurge() {
            return this == DELETED || this == DEPARTED;
        }
    }

    State state = State.LIVE;
    long epoch = FIRST_EPOCH;
    /** The source of inode numbers, cookies, versions, upload numbers and places in the garbage queue and the journal. */
    long lastNumber = Inode.ROOT;
    long objects;
    long bytes;
    /** Delete markers and replaced objects, and of those the objects and their bytes. */
    long historyRows;
    long pastObjects;
    long pastBytes;
    /** In the parts of unfinished uploads. */
    long partBytes;
    /** Null until it is first enabled. */
    @Nullable
    Versioning versioning;
    @Nullable
    ObjectLock lock;
    Quota quota = Quota.NONE;
    long garbage;
    long stagedStreams;
    long receipts;
    /** The time of the latest request whose receipt was forgotten. */
    long forgottenTo;
    /** The time of the latest request that was recalled and has no receipt to say so. */
    long voidedTo;
    /** The owner and modes of what is made through S3. */
    FileDefaults fileDefaults = new FileDefaults(User.NOBODY.uid(), User.NOBODY.gid(), 0666, 0777);
    Rescan rescan = new Rescan(0, null, 0, 0);
    Scrub scrub = Scrub.finished(0);
    /** The length of each lane of the repair queue that is not empty. */
    final NavigableMap<Urgency, Long> repairs = new TreeMap<>();
    /** The number of the latest move that this shard had a part in. */
    long move;
    /** While it is leaving, the {@link #lastNumber} from which writers must wait for the move to catch up, or 0. */
    long throttledFrom;
    /** While it is arriving. */
    @Nullable
    Transfer transfer;
    /** Where a purge goes on, so that no scan wades through the rows that were just deleted. */
    byte[] purgeFrom = Bytes.EMPTY;

    /** Null unless somebody has tried to destroy its tenant. */
    @Nullable
    Doom doom;

    BucketRow() {}

    public State state() {
        return state;
    }

    /** The epoch to stamp on a piece that is placed now. */
    public long epoch() {
        return epoch;
    }

    /** Whether a piece of that epoch can no longer enter a chunk's row. Once true, it stays true. */
    public boolean refusesEpoch(long pieceEpoch) {
        return pieceEpoch < epoch - 1;
    }

    public long objects() {
        return objects;
    }

    public long bytes() {
        return bytes;
    }

    /** What counts against the quota, as does {@link #usedBytes}. */
    public long usedObjects() {
        return objects + pastObjects;
    }

    public long usedBytes() {
        return bytes + pastBytes + partBytes;
    }

    public @Nullable Versioning versioning() {
        return versioning;
    }

    public @Nullable ObjectLock lock() {
        return lock;
    }

    public Quota quota() {
        return quota;
    }

    public FileDefaults fileDefaults() {
        return fileDefaults;
    }

    public boolean hasGarbage() {
        return garbage > 0;
    }

    public boolean hasStagedStreams() {
        return stagedStreams > 0;
    }

    /** The earliest time that a request can have, if its fate is to be known. */
    public long earliestRequestMillis() {
        return Math.max(forgottenTo, voidedTo) + 1;
    }

    public boolean hasReceipts() {
        return receipts > 0;
    }

    public Rescan rescan() {
        return rescan;
    }

    public Scrub scrub() {
        return scrub;
    }

    /** How many chunks wait for repair, the most urgent first. */
    public NavigableMap<Urgency, Long> repairs() {
        return Collections.unmodifiableNavigableMap(repairs);
    }

    public long move() {
        return move;
    }

    public @Nullable Transfer transfer() {
        return transfer;
    }

    public byte[] encode() {
        return new Encoder().with(this, BucketRow::write).toBytes();
    }

    public static BucketRow decode(byte[] row) {
        return read(new Decoder(row));
    }

    /** What it says of the bucket's contents and settings, without the state of its shard and of upkeep. */
    BucketRow contentsOnly() {
        BucketRow row = new BucketRow();
        row.lastNumber = lastNumber;
        row.objects = objects;
        row.bytes = bytes;
        row.historyRows = historyRows;
        row.pastObjects = pastObjects;
        row.pastBytes = pastBytes;
        row.partBytes = partBytes;
        row.versioning = versioning;
        row.lock = lock;
        row.quota = quota;
        row.fileDefaults = fileDefaults;
        return row;
    }

    /** A bucket that has no pieces yet is through the latest rescan and scrub. */
    void startUpkeep(ShardCommand.OpenBucket opening) {
        rescan = new Rescan(opening.generation(), null, opening.generation(), opening.spares());
        scrub = Scrub.finished(opening.scrub());
    }

    long nextNumber() {
        return ++lastNumber;
    }

    void write(Encoder out) {
        out.tag(FORMAT).position(state).number(epoch).number(lastNumber).number(objects).number(bytes)
                .number(garbage).number(stagedStreams).with(fileDefaults, FileCodec::writeDefaults)
                .with(rescan, Rescan::write).with(scrub, Scrub::write)
                .list(repairs.entrySet(), (lane, to) -> to.with(lane.getKey(), Urgency::write).number(lane.getValue()))
                .number(move).number(throttledFrom).optional(transfer, Transfer::write).bytes(purgeFrom)
                .number(receipts).number(forgottenTo).number(voidedTo)
                .number(historyRows).number(pastObjects).number(pastBytes).number(partBytes)
                .optional(versioning, (value, to) -> to.named(value)).optional(lock, SettingCodec::writeLock)
                .optional(quota.equals(Quota.NONE) ? null : quota, SettingCodec::writeQuota)
                .optional(doom, Doom::write);
    }

    static BucketRow read(Decoder in) {
        in.version("bucket row", FORMAT);
        BucketRow row = new BucketRow();
        row.state = in.among(State.values());
        row.epoch = in.number();
        row.lastNumber = in.number();
        row.objects = in.number();
        row.bytes = in.number();
        row.garbage = in.number();
        row.stagedStreams = in.number();
        row.fileDefaults = FileCodec.readDefaults(in);
        row.rescan = Rescan.read(in);
        row.scrub = Scrub.read(in);
        for (int lanes = in.count(); lanes > 0; lanes--) {
            row.repairs.put(Urgency.read(in), in.number());
        }
        row.move = in.number();
        row.throttledFrom = in.number();
        row.transfer = in.optional(Transfer::read);
        row.purgeFrom = in.bytes();
        row.receipts = in.number();
        row.forgottenTo = in.number();
        row.voidedTo = in.number();
        row.historyRows = in.number();
        row.pastObjects = in.number();
        row.pastBytes = in.number();
        row.partBytes = in.number();
        row.versioning = in.optional(SettingCodec::readVersioning);
        row.lock = in.optional(SettingCodec::readLock);
        row.quota = requireNonNullElse(in.optional(SettingCodec::readQuota), Quota.NONE);
        row.doom = in.optional(Doom::read);
        return row;
    }
}
