package io.skerry.nfs.v4.state;

import io.skerry.api.file.Lease;
import io.skerry.nfs.common.NfsException;
import io.skerry.nfs.common.NfsStatus;
import java.net.InetAddress;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** One incarnation of a client. It is confirmed, and has a lease, from its first session on. */
public final class Client {
    /** Who a client says it is. Only the same principal may confirm it or take its place. */
    public record Identity(Owner owner, long incarnation, int principal) {}

    /** What CREATE_SESSION answers, and answers again if it is repeated. */
    public record Grant(SessionId session, int sequence, boolean hasBackChannel, Channel fore, Channel back) {}

    private final long id;
    private final Identity identity;
    private final InetAddress host;
    private final Holdings holdings;
    private final Map<SessionId, Session> sessions = new ConcurrentHashMap<>();
    private final AtomicInteger silentTicks = new AtomicInteger();
    private final Suspects suspects = new Suspects();
    private volatile @Nullable Lease lease;
    private volatile @Nullable Grant lastGrant;
    private volatile boolean hasCompletedReclaim;
    private volatile boolean getsWriteLayouts = true;
    private volatile @Nullable Long reclaimedAtNanos;

    Client(long id, Identity identity, Allowance stateids) {
        host = stateids.host();
        this.id = id;
        this.identity = identity;
        holdings = new Holdings(id, stateids);
    }

    public long id() {
        return id;
    }

    public Holdings holdings() {
        return holdings;
    }

    public Suspects suspects() {
        return suspects;
    }

    public boolean getsWriteLayouts() {
        return getsWriteLayouts;
    }

    public void withholdWriteLayouts() {
        getsWriteLayouts = false;
    }

    public boolean isConfirmed() {
        return lease != null;
    }

    /** Of a confirmed client. */
    public Lease lease() {
        return Objects.requireNonNull(lease);
    }

    /** What its next CREATE_SESSION must carry. */
    public int nextSequence() {
        Grant last = lastGrant;
        return last == null ? 1 : last.sequence() + 1;
    }

    /** A client reclaims until it says that it is done, and takes nothing new until then. */
    public void admitClaim(boolean isReclaim) {
        if (isReclaim) {
            reclaimedAtNanos = System.nanoTime();
        }
        if (isReclaim == hasCompletedReclaim) {
            throw new NfsException(isReclaim ? NfsStatus.NO_GRACE : NfsStatus.GRACE);
        }
    }

    /** Whether it has lately tried to reclaim, and so may have had layouts of which this gateway knows nothing. */
    public boolean isRecovering(Duration within) {
        Long since = reclaimedAtNanos;
        return since != null && System.nanoTime() - since < within.toNanos();
    }

    public void completeReclaim() {
        if (hasCompletedReclaim) {
            throw new NfsException(NfsStatus.COMPLETE_ALREADY);
        }
        if (lease().isReclaiming()) {
            lease().endReclaim();
        }
        hasCompletedReclaim = true;
    }

    /** Where it first came from. All that it holds counts against that host's shares. */
    InetAddress host() {
        return host;
    }

    Identity identity() {
        return identity;
    }

    Map<SessionId, Session> sessions() {
        return sessions;
    }

    Optional<BackChannel> backChannel() {
        return sessions.values().stream().map(Session::backChannel).filter(BackChannel::isUsable).findAny();
    }

    boolean hasState() {
        return !sessions.isEmpty() || !holdings.isEmpty();
    }

    void confirm(Lease granted) {
        lease = granted;
    }

    @Nullable
    Grant lastGrant() {
        return lastGrant;
    }

    void remember(Grant grant) {
        lastGrant = grant;
    }

    void renew() {
        silentTicks.set(0);
    }

    /** Returns for how many ticks it has been silent. It is not while it waits for an answer. */
    int tick() {
        if (sessions.values().stream().anyMatch(Session::isBusy)) {
            renew();
        }
        return silentTicks.incrementAndGet();
    }
}
