package io.skerry.server.raft;

import io.skerry.api.StoreException;
import io.skerry.server.codec.Id;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntPredicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes the burden off replicas whose disk is slow, full or damaged: they hand the lead on, and a damaged one has itself
 * replaced. It goes on voting until its leader has let it go, so that decay on two nodes never costs a quorum.
 */
final class Relief {
    private static final Logger LOG = LoggerFactory.getLogger(Relief.class);
    private static final long RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    private final Site site;
    private final IntPredicate resign;
    private final Set<Replica> underWay = ConcurrentHashMap.newKeySet();

    /** {@code resign} asks a group's leader to remove this voter, and says whether it has. */
    Relief(Site site, IntPredicate resign) {
        this.site = site;
        this.resign = resign;
    }

    /** Never blocks. */
    void review(Replica replica) {
        boolean burdened = replica.isDamaged() || (replica.leads() && !site.fitness().mayLead());
        if (burdened && !replica.members().isOnly(site.self()) && underWay.add(replica)) {
            // Not a virtual thread, whose carriers may all be waiting for that disk.
            Thread.ofPlatform().name("raft-relief").daemon().start(() -> relieve(replica));
        }
    }

    private void relieve(Replica replica) {
        try {
            if (replica.leads()) {
                List<Id> successors = new ArrayList<>(replica.members().voters());
                Collections.shuffle(successors);
                replica.steering().handOver(successors);
            } else if (replica.isDamaged() && resign.test(replica.number())) {
                replica.fail("its database is damaged", new IOException(replica.database().damage()));
            }
        } catch (StoreException e) {
            LOG.debug("Cannot relieve the replica of metadata group {} yet", replica.number(), e);
        } finally {
            LockSupport.parkNanos(RETRY_NANOS);
            underWay.remove(replica);
        }
    }
}
