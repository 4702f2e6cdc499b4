package io.skerry.server.store;

import io.skerry.api.ObjectInfo;
import io.skerry.api.Precondition;
import io.skerry.server.control.BucketRecord;
import io.skerry.server.crypto.Key;
import io.skerry.server.namespace.BucketView;
import io.skerry.server.namespace.Description;
import io.skerry.server.namespace.Draft;
import io.skerry.server.namespace.ShardCommand;
import io.skerry.server.namespace.StoredObject;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A bucket as the read and write paths need it: where its rows are, and its key. */
record Bucket(BucketRecord record, Key key, Shard shard) {
    long id() {
        return record.id();
    }

    <T extends @Nullable Object> T read(Function<BucketView, T> query) {
        return shard.read(id(), query);
    }

    byte[] submit(ShardCommand command) {
        return shard.submit(id(), command);
    }

    /** Publishes an object, and describes it. */
    ObjectInfo put(String name, Description description, Draft draft, Precondition precondition) {
        long now = shard.now();
        shard.submit(id(), new ShardCommand.PutObject(name, description, draft, precondition), now);
        return new StoredObject(draft.size(), now, description, draft.content()).info(name);
    }
}
