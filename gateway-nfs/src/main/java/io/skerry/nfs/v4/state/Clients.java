package io.skerry.nfs.v4.state;

import io.skerry.api.StoreException;
import io.skerry.api.file.Leases;
import io.skerry.api.internal.FairShares;
import io.skerry.nfs.common.NfsException;
import io.skerry.nfs.common.NfsStatus;
import java.net.InetAddress;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The table of clients and their sessions, after sections 18.35 and 18.36 of RFC 8881. This object's monitor guards
 * the table, and is never held while the store is waited for. A client's own monitor, which is taken first, orders the
 * creation of its sessions and the end of its lease.
 */
public final class Clients {
    private static final Logger LOG = LoggerFactory.getLogger(Clients.class);

    private final Leases leases;
    private final Duration term;
    private final SecureRandom random = new SecureRandom();
    private final Map<Long, Client> byId = new ConcurrentHashMap<>();
    private final Map<Owner, Client> confirmed = new HashMap<>();
    private final Map<Owner, Client> unconfirmed = new HashMap<>();
    /** Out of the table, with something still to give back to the store. */
    private final Set<Client> leaving = ConcurrentHashMap.newKeySet();
    private final PresentedIds presented = new PresentedIds();
    private final FairShares<InetAddress> places = new FairShares<>(StateLimits.CLIENTS);
    private final FairShares<InetAddress> sessions = new FairShares<>(StateLimits.SESSIONS);
    private final FairShares<InetAddress> stateids = new FairShares<>(StateLimits.STATEIDS);

    public Clients(Leases leases, Duration term) {
        this.leases = leases;
        this.term = term;
    }

    public int count() {
        return byId.size();
    }

    public int sessionCount() {
        return sessions.used();
    }

    public int stateidCount() {
        return stateids.used();
    }

    /** Returns the confirmed client with this identity, or else a new one that has yet to be confirmed. */
    public Client exchange(Client.Identity identity, InetAddress host) {
        Client known = confirmedFor(identity.owner());
        if (known != null && known.identity().equals(identity)) {
            return known;
        }
        if (known != null && known.identity().principal() != identity.principal()) {
            if (known.hasState()) {
                throw new NfsException(NfsStatus.CLID_INUSE);
            }
            end(known);
        }
        return register(identity, host);
    }

    /** Returns the confirmed client that an update means. */
    public Client forUpdate(Client.Identity identity) {
        Client known = confirmedFor(identity.owner());
        if (known == null) {
            throw new NfsException(NfsStatus.NOENT);
        }
        if (known.identity().incarnation() != identity.incarnation()) {
            throw new NfsException(NfsStatus.NOT_SAME);
        }
        if (known.identity().principal() != identity.principal()) {
            throw new NfsException(NfsStatus.PERM);
        }
        return known;
    }

    public Client.Grant createSession(long clientId, int principal, int sequence, Session.Wish wish) {
        Client client = find(clientId, NfsStatus.STALE_CLIENTID);
        synchronized (client) {
            Client.Grant last = client.lastGrant();
            if (last != null && last.sequence() == sequence) {
                return last;
            }
            if (sequence != client.nextSequence()) {
                throw new NfsException(NfsStatus.SEQ_MISORDERED);
            }
            if (!client.isConfirmed()) {
                confirm(client, principal);
            }
            Session session = addSession(client, wish);
            Client.Grant grant = new Client.Grant(session.id(), sequence, wish.connection() != null, session.channel(),
                    wish.back().granted(1));
            client.remember(grant);
            return grant;
        }
    }

    /** Finds a session whose lease holds, and renews that. */
    public Session session(SessionId id) {
        Client client = find(id.client(), NfsStatus.BADSESSION);
        Session session = client.sessions().get(id);
        if (session == null) {
            throw new NfsException(NfsStatus.BADSESSION);
        }
        return session;
    }

    public synchronized void destroy(Session session) {
        if (session.client().sessions().remove(session.id()) != null) {
            sessions.giveBack(session.client().host(), 1);
        }
    }

    public void destroy(long clientId) {
        Client client = find(clientId, NfsStatus.STALE_CLIENTID);
        if (client.hasState()) {
            throw new NfsException(NfsStatus.CLIENTID_BUSY);
        }
        end(client);
    }

    Collection<Client> all() {
        return byId.values();
    }

    /** Counts a tick, and takes out the clients that have been silent for more than so many. */
    void expire(int ticks) {
        for (Client client : byId.values()) {
            if (client.tick() > ticks) {
                if (!client.holdings().isEmpty()) {
                    LOG.info("The lease {} has expired, and its opens and locks with it",
                            Long.toHexString(client.id()));
                }
                remove(client);
            }
        }
    }

    /** Gives back what the clients that were taken out still hold. What the store refuses waits for the next call. */
    void releaseLeavers() {
        leaving.forEach(this::release);
    }

    private Client find(long id, NfsStatus ifUnknown) {
        Client client = byId.get(id);
        if (client == null) {
            presented.add(id);
            throw new NfsException(ifUnknown);
        }
        client.renew();
        if (client.isConfirmed() && !client.lease().isHeld()) {
            remove(client);
            throw new NfsException(ifUnknown, "The lease has ended, or was taken up on another node");
        }
        return client;
    }

    private @Nullable Client confirmedFor(Owner owner) {
        Client known;
        synchronized (this) {
            known = confirmed.get(owner);
        }
        if (known != null && !known.lease().isHeld()) {
            remove(known);
            return null;
        }
        return known;
    }

    private synchronized Client register(Client.Identity identity, InetAddress host) {
        Client superseded = unconfirmed.get(identity.owner());
        if (superseded != null) {
            remove(superseded);
        }
        if (!places.tryTake(host, 1)) {
            throw new NfsException(NfsStatus.DELAY, "The gateway has as many clients as it may, or as this host may");
        }
        long id;
        do {
            id = random.nextLong();
        } while (id == Stateid.ANONYMOUS.client() || id == Stateid.BYPASS.client() || byId.containsKey(id));
        Client client = new Client(id, identity, new Allowance(stateids, host));
        byId.put(id, client);
        unconfirmed.put(identity.owner(), client);
        return client;
    }

    private void confirm(Client client, int principal) {
        Client.Identity identity = client.identity();
        if (principal != identity.principal()) {
            throw new NfsException(NfsStatus.CLID_INUSE);
        }
        Client earlier;
        synchronized (this) {
            requireListed(client);
            earlier = confirmed.get(identity.owner());
        }
        if (earlier != null) {
            end(earlier);
        }
        client.confirm(leases.begin(client.id(), identity.owner().name(), identity.incarnation(), term,
                presented::contains));
        synchronized (this) {
            requireListed(client);
            unconfirmed.remove(identity.owner());
            confirmed.put(identity.owner(), client);
        }
    }

    private synchronized Session addSession(Client client, Session.Wish wish) {
        requireListed(client);
        if (client.sessions().size() >= StateLimits.SESSIONS_PER_CLIENT) {
            throw new NfsException(NfsStatus.NOSPC, "The client has as many sessions as it may");
        }
        int slots = sessions.used() < StateLimits.WIDE_SESSIONS ? StateLimits.SLOTS : StateLimits.FEW_SLOTS;
        new Allowance(sessions, client.host()).take(1);
        Session session = new Session(new SessionId(client.id(), random.nextLong()), client, wish.fore().granted(slots),
                wish.minorVersion());
        session.backChannel().address(wish.callee());
        if (wish.connection() != null) {
            session.backChannel().bind(wish.connection());
        }
        client.sessions().put(session.id(), session);
        return session;
    }

    private void requireListed(Client client) {
        if (!byId.containsKey(client.id())) {
            throw new NfsException(NfsStatus.STALE_CLIENTID);
        }
    }

    private void end(Client client) {
        remove(client);
        release(client);
    }

    private synchronized void remove(Client client) {
        if (byId.remove(client.id(), client)) {
            confirmed.remove(client.identity().owner(), client);
            unconfirmed.remove(client.identity().owner(), client);
            client.sessions().values().forEach(this::destroy);
            places.giveBack(client.host(), 1);
            leaving.add(client);
        }
    }

    /** The layouts are fenced before the locks go, so that the next holder of a lock meets no late write. */
    private void release(Client client) {
        synchronized (client) {
            try {
                client.holdings().abandon();
                if (client.isConfirmed() && client.lease().isHeld()) {
                    client.lease().end();
                }
                leaving.remove(client);
            } catch (StoreException e) {
                LOG.debug("Could not end the lease {} yet: {}", Long.toHexString(client.id()), e.getMessage());
            }
        }
    }
}
