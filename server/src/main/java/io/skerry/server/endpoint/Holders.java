package io.skerry.server.endpoint;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.api.file.FileInfo;
import io.skerry.api.file.FileLimits;
import io.skerry.api.file.Lease;
import io.skerry.api.file.OpenFile;
import io.skerry.api.file.Share;
import io.skerry.api.file.User;
import io.skerry.api.internal.Digests;
import io.skerry.api.internal.FairShares;
import io.skerry.client.wire.Out;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The native clients that hold leases through this node, and their opens. A lease ends when its client has been silent
 * for a term. It does not end with its connection, or with this endpoint, so that it can be taken up again.
 */
final class Holders implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Holders.class);
    private static final long TICK_NANOS = TimeUnit.MILLISECONDS.toNanos(250);
    private static final int OPENS = 1 << 17;
    private static final int OPENS_OF_A_LEASE = 1 << 16;

    private final Map<Long, Holder> byLease = new ConcurrentHashMap<>();
    private final FairShares<String> opensByKey = new FairShares<>(OPENS);
    private final Thread timer = Thread.ofVirtual().name("native-leases").unstarted(this::watch);
    private volatile boolean closed;

    Holders() {
        timer.start();
    }

    /** Says whether the lease took an earlier one over. */
    boolean begin(Call call, long id, byte[] client, long incarnation, Duration term, List<Long> earlier) {
        Host host = call.host();
        if (client.length > FileLimits.OWNER_BYTES) {
            throw new StoreException(Refusal.INVALID_ARGUMENT,
                    "A client's name has at most " + FileLimits.OWNER_BYTES + " bytes");
        }
        // Under its access key, so that no client can end the lease of another key's, or of an NFS client.
        byte[] name = Digests.sha256().digest(new Out().writeText(call.accessKey()).writeRaw(client).toBytes());
        Lease lease = host.leasesOf(call.tenant()).begin(id, name, incarnation, term, earlier::contains);
        byLease.put(id, new Holder(call.accessKey(), lease, term));
        return lease.isReclaiming();
    }

    /** Renews the lease. */
    Holder of(Call call, long id) {
        call.store();
        Holder holder = byLease.get(id);
        if (holder == null || !holder.accessKey.equals(call.accessKey()) || !holder.lease.isHeld()) {
            throw lost();
        }
        holder.silentNanos.set(0);
        return holder;
    }

    void end(Holder holder) {
        byLease.remove(holder.lease.id(), holder);
        try {
            holder.lease.end();
        } finally {
            holder.closeAll();
        }
    }

    @Override
    public void close() {
        closed = true;
        LockSupport.unpark(timer);
    }

    /** Silence is counted in ticks, so that a pause of this node is not held against its clients. */
    private void watch() {
        for (; !closed; LockSupport.parkNanos(TICK_NANOS)) {
            for (Holder holder : byLease.values()) {
                try {
                    if (!closed && (!holder.lease.isHeld()
                            || holder.silentNanos.getAndAdd(TICK_NANOS) > holder.term.toNanos())) {
                        end(holder);
                    }
                } catch (StoreException e) {
                    LOG.debug("Leases cannot be checked or ended now: {}", e.getMessage());
                    break;
                }
            }
        }
    }

    private static StoreException lost() {
        return new StoreException(Refusal.LEASE_LOST, "This node does not hold the lease");
    }

    /** One lease's client. */
    final class Holder {
        final Lease lease;
        private final String accessKey;
        private final Duration term;
        private final AtomicLong silentNanos = new AtomicLong();
        private final Map<Long, OpenFile> opens = new ConcurrentHashMap<>();
        private volatile boolean ended;

        private Holder(String accessKey, Lease lease, Duration term) {
            this.accessKey = accessKey;
            this.lease = lease;
            this.term = term;
        }

        FileInfo open(long number, Function<Lease, OpenFile> opener) {
            if (opens.size() >= OPENS_OF_A_LEASE || !opensByKey.tryTake(accessKey, 1)) {
                throw new StoreException(Refusal.TOO_MANY_LOCKS, "A lease has at most " + OPENS_OF_A_LEASE
                        + " open files, and a key its share of a node's " + OPENS);
            }
            OpenFile open;
            try {
                open = opener.apply(lease);
            } catch (RuntimeException e) {
                opensByKey.giveBack(accessKey, 1);
                throw e;
            }
            release(opens.put(number, open));
            if (ended) {
                close(number);
                throw lost();
            }
            return open.file();
        }

        void change(long number, User user, Share share) {
            OpenFile open = opens.get(number);
            if (open == null) {
                throw new StoreException(Refusal.STALE_FILE, "The file is not open");
            }
            open.change(user, share);
        }

        void close(long number) {
            release(opens.remove(number));
        }

        private void closeAll() {
            ended = true;
            opens.keySet().forEach(this::close);
        }

        private void release(@Nullable OpenFile open) {
            if (open != null) {
                opensByKey.giveBack(accessKey, 1);
                open.close();
            }
        }
    }
}
