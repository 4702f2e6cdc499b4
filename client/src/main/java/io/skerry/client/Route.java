package io.skerry.client;

import io.skerry.client.wire.BucketPlace;
import java.util.concurrent.atomic.AtomicLong;

/** A bucket, and the node that was last said to lead its shard. */
final class Route {
    final String name;
    final long id;
    volatile String leader;
    /** {@link BucketPlace#earliestMillis}. */
    final AtomicLong earliestMillis = new AtomicLong();
    /** This client has deleted the bucket. */
    volatile boolean deleted;

    Route(String name, long id, String leader) {
        this.name = name;
        this.id = id;
        this.leader = leader;
    }
}
