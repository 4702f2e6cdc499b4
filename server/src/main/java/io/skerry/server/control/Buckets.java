package io.skerry.server.control;

import static io.skerry.server.control.ControlEdit.require;
import static java.util.Objects.requireNonNullElse;

import io.skerry.api.BucketOption;
import io.skerry.api.BucketSettings;
import io.skerry.api.Limits;
import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import org.jspecify.annotations.Nullable;

/** The commands about buckets' names, settings and homes. */
final class Buckets {
    private final ControlEdit edit;

    Buckets(ControlEdit edit) {
        this.edit = edit;
    }

    long add(BucketRecord bucket) {
        require(edit.view.reserved(bucket.name()) == null, "The bucket " + bucket.name() + " is being restored");
        admit(bucket);
        long id = edit.add(Tally.LAST_BUCKET, 1);
        save(bucket.withId(id));
        return id;
    }

    /** Counts a new bucket, or refuses it. */
    void admit(BucketRecord bucket) {
        new Tenants(edit).lasting(bucket.tenant());
        if (edit.view.bucket(bucket.name()) != null) {
            throw new StoreException(Refusal.BUCKET_EXISTS, "The bucket " + bucket.name() + " exists already");
        }
        if (edit.add(Tally.BUCKETS, 1) > Limits.BUCKETS) {
            throw new StoreException(Refusal.TOO_MANY_BUCKETS,
                    "The cluster has " + Limits.BUCKETS + " buckets, which is the limit");
        }
        checkShard(bucket.home().shard());
    }

    void remove(String name, long id) {
        BucketRecord bucket = edit.view.bucket(name);
        if (bucket != null && bucket.id() == id) {
            new Exports(edit).forget(bucket);
            BucketOption.ALL.forEach(option -> replaceOption(bucket, option.code(), null));
            edit.delete(ControlKeys.bucket(name));
            edit.add(Tally.BUCKETS, -1);
            edit.put(ControlKeys.tombstone(id), name, (text, out) -> out.text(text));
        }
    }

    void change(ControlCommand.ChangeBucket change) {
        BucketRecord bucket = existing(change.name());
        BucketSettings old = bucket.settings();
        BucketSettings changed = old.withProtection(requireNonNullElse(change.protection(), old.protection()))
                .withDeviceClass(requireNonNullElse(change.deviceClass(), old.deviceClass()));
        if (!changed.equals(old)) {
            save(bucket.withSettings(changed, edit.add(Tally.GENERATION, 1)));
        }
    }

    void setOption(ControlCommand.SetOption set) {
        replaceOption(existing(set.bucket(), set.bucketId()), set.code(), set.value());
    }

    void beginMove(String name, int shard) {
        BucketRecord bucket = existing(name);
        checkShard(shard);
        BucketRecord.Home home = bucket.home();
        if (home.destination() != shard) {
            require(!home.isMoving(), "The bucket " + name + " is still moving to shard " + home.movingTo());
            save(bucket.withHome(new BucketRecord.Home(home.shard(), shard, edit.add(Tally.LAST_MOVE, 1))));
        }
    }

    void endMove(String name, long move) {
        BucketRecord bucket = edit.view.bucket(name);
        if (bucket != null && bucket.home().move() == move && bucket.home().isMoving()) {
            save(bucket.withHome(new BucketRecord.Home(bucket.home().movingTo(), 0, move)));
        }
    }

    void replaceOption(BucketRecord bucket, int code, byte @Nullable [] value) {
        byte[] old = edit.view.option(bucket.id(), code);
        edit.addOptionBytes(bucket.tenant(), (value == null ? 0 : value.length) - (old == null ? 0 : old.length));
        if (value != null) {
            edit.put(ControlKeys.option(bucket.id(), code), value, (bytes, out) -> out.raw(bytes));
        } else if (old != null) {
            edit.delete(ControlKeys.option(bucket.id(), code));
        }
    }

    private void checkShard(int number) {
        GroupRecord group = edit.view.group(number);
        if (group == null || !group.isShard() || !group.founded()) {
            throw new StoreException(Refusal.INVALID_ARGUMENT, "There is no shard " + number);
        }
    }

    /** Refuses a later bucket of that name too. */
    BucketRecord existing(String name, long id) {
        BucketRecord bucket = existing(name);
        if (bucket.id() != id) {
            throw missing();
        }
        return bucket;
    }

    private BucketRecord existing(String name) {
        BucketRecord bucket = edit.view.bucket(name);
        if (bucket == null) {
            throw missing();
        }
        return bucket;
    }

    void save(BucketRecord bucket) {
        edit.put(ControlKeys.bucket(bucket.name()), bucket, BucketRecord::write);
    }

    private static StoreException missing() {
        return new StoreException(Refusal.NO_SUCH_BUCKET, "The bucket does not exist");
    }
}
