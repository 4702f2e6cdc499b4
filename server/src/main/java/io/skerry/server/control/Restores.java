package io.skerry.server.control;

import static io.skerry.server.control.ControlEdit.require;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.api.file.Export;
import java.util.List;

/** The commands of a restore. A bucket is rebuilt under a reserved id, and gets its name last. Each may be repeated. */
public final class Restores {
    private final ControlEdit edit;

    Restores(ControlEdit edit) {
        this.edit = edit;
    }

    /** Refuses unless the cluster is empty, or is restoring that backup. */
    public static void check(ControlView view, String backup) {
        String unfinished = view.restoring();
        if (unfinished != null) {
            require(unfinished.equals(backup), "The cluster has an unfinished restore of backup " + unfinished
                    + ": finish that, or restore into a new cluster");
            return;
        }
        requireNone(view.tally(Tally.BUCKETS), "buckets");
        requireNone(view.tally(Tally.TENANTS) - 1, "tenants");
        requireNone(view.tally(Tally.ACCESS_KEYS) - 1, "access keys");
        requireNone(view.tally(Tally.NAMED_KEYS), "named keys");
    }

    void begin(String backup, long lastBucket) {
        check(edit.view, backup);
        edit.set(Tally.LAST_BUCKET, Math.max(lastBucket, edit.view.tally(Tally.LAST_BUCKET)));
        edit.put(ControlKeys.RESTORE, backup, (name, out) -> out.text(name));
    }

    void retire(String tenant) {
        require(!edit.view.hasTenant(tenant),
                "The tenant " + tenant + " was destroyed before the backup, and exists here");
        edit.put(ControlKeys.tenantTombstone(tenant), 0L, (attempt, out) -> out.number(attempt));
    }

    void reserve(BucketRecord bucket) {
        require(edit.view.restoring() != null, "No restore has begun");
        if (edit.view.reserved(bucket.name()) == null && edit.view.bucket(bucket.name()) == null) {
            edit.put(ControlKeys.reserved(bucket.name()), bucket.withId(edit.add(Tally.LAST_BUCKET, 1)),
                    BucketRecord::write);
        }
    }

    void setOption(ControlCommand.SetOption set) {
        BucketRecord bucket = edit.view.reserved(set.bucket());
        if (bucket != null && bucket.id() == set.bucketId()) {
            new Buckets(edit).replaceOption(bucket, set.code(), set.value());
        }
    }

    void publish(BucketRecord bucket, List<Export> exports) {
        BucketRecord reserved = edit.view.reserved(bucket.name());
        if (reserved != null && reserved.id() == bucket.id()) {
            edit.delete(ControlKeys.reserved(bucket.name()));
            Buckets buckets = new Buckets(edit);
            buckets.admit(bucket);
            buckets.save(bucket);
            exports.forEach(export -> new Exports(edit).add(bucket.id(), export));
        }
    }

    void end() {
        List<BucketRecord> unfinished = edit.view.reserved();
        if (!unfinished.isEmpty()) {
            throw new StoreException(Refusal.INVALID_REQUEST, "The bucket " + unfinished.getFirst().name()
                    + " is half restored: run the restore again, with that bucket");
        }
        edit.delete(ControlKeys.RESTORE);
    }

    private static void requireNone(long count, String what) {
        require(count <= 0, "The cluster is not empty: it has " + what + " of its own. Restore into a new one");
    }
}
