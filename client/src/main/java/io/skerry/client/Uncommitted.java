package io.skerry.client;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.api.file.Change;
import io.skerry.api.file.FileLimits;
import io.skerry.api.file.User;
import io.skerry.api.file.Written;
import io.skerry.client.wire.Operation;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A client's uncommitted file writes, within one budget of memory. It sees each of them through to a commit. */
final class Uncommitted {
    private static final long MOST_BYTES = Math.max(2L * FileLimits.TRANSFER_BYTES,
            Math.min(64L << 20, Runtime.getRuntime().maxMemory() / 8));
    /** Bytes that are sent again may cover what others wrote meanwhile, so none are kept for long. */
    private static final long MAX_AGE_NANOS = TimeUnit.SECONDS.toNanos(5);
    private static final int STRIPES = 4096;

    private final Calls calls;
    private final RemoteLeases leases;
    private final Map<FileId, DirtyFile> files = new ConcurrentHashMap<>();
    private final AtomicLong bytes = new AtomicLong();
    private final AtomicBoolean committingOld = new AtomicBoolean();
    private final long firstVerifier = new SecureRandom().nextLong();
    /** How often the writes of a file of each stripe were given up. */
    private final AtomicLongArray losses = new AtomicLongArray(STRIPES);

    Uncommitted(Calls calls, RemoteLeases leases) {
        this.calls = calls;
        this.leases = leases;
    }

    Written write(Route route, User user, long inode, long offset, ByteBuffer source, long fence) {
        List<RemoteLease> lockers = leases.locking(new FileId(route.id, inode));
        int cost = Payload.costOf(Payload.checkedLength(source));
        reserve(cost);
        try {
            Payload payload = new Payload(source);
            long verifier = verifierOf(route, inode); // first, so that it is older than any loss of these bytes
            AtomicBoolean tried = new AtomicBoolean();
            Change change = retrying(route, inode, candidate -> {
                boolean isRepeat = tried.getAndSet(true);
                lockers.forEach(RemoteLease::checkHeld); // the wait for a node may have outlasted them
                return writeAtHome(route, inode, candidate, lockers, isRepeat,
                        (file, home) -> file.write(home, user, offset, payload, fence));
            });
            source.position(source.limit());
            return new Written(change, verifier);
        } catch (RuntimeException | Error e) {
            bytes.addAndGet(-cost);
            throw e;
        }
    }

    /** Makes a call on the node that has a file's writes, so that it sees them. */
    <R> R seeing(Route route, long inode, Function<Connection, R> call) {
        return retrying(route, inode, candidate -> {
            DirtyFile file = find(route, inode);
            if (file != null) {
                R result = atHome(file, candidate, call);
                if (file.scattered) { // looked at only now, since finding a home may have scattered it
                    commitOn(file, candidate, false);
                } else if (result != null) {
                    return result;
                }
            }
            return call.apply(candidate); // all is committed, so any node sees it
        });
    }

    /** Whether a node may have described a file without some of this client's writes. */
    boolean isElsewhere(Route route, long inode, Connection asked) {
        DirtyFile file = find(route, inode);
        return file != null && (file.scattered || !asked.equals(file.home()));
    }

    Written commit(Route route, long inode) {
        DirtyFile file = find(route, inode);
        Change change = file == null ? null : commit(file, true);
        return new Written(
                change != null ? change : calls.call(route, Operation.COMMIT, out -> out.writeLong(inode)).file(),
                verifierOf(route, inode));
    }

    /** Commits a file's writes ahead of a change that they must never be sent again after. */
    void settle(Route route, long inode) {
        DirtyFile file = find(route, inode);
        if (file != null && file.hasWrites()) {
            commit(file, false);
        }
    }

    /** For the timer's thread. */
    void check(Background background) {
        if (files.values().stream().anyMatch(Uncommitted::isDue)) {
            background.runAlone(committingOld, () -> commitAll(Uncommitted::isDue));
        }
    }

    /** Tries each file, and throws the first failure. */
    void commitAll(Predicate<DirtyFile> wanted) {
        StoreException first = null;
        for (DirtyFile file : files.values()) {
            try {
                if (wanted.test(file)) {
                    commitUnlessGone(file);
                }
            } catch (StoreException e) {
                first = first == null ? e : first;
            }
        }
        if (first != null) {
            throw first;
        }
    }

    private static boolean isDue(DirtyFile file) {
        return System.nanoTime() - file.sinceNanos > MAX_AGE_NANOS;
    }

    private @Nullable DirtyFile find(Route route, long inode) {
        return files.isEmpty() ? null : files.get(new FileId(route.id, inode));
    }

    private long verifierOf(Route route, long inode) {
        return firstVerifier + losses.get(stripeOf(route, inode));
    }

    private static int stripeOf(Route route, long inode) {
        return Math.floorMod(new FileId(route.id, inode).hashCode(), STRIPES);
    }

    private void reserve(int cost) {
        while (bytes.addAndGet(cost) > MOST_BYTES) {
            bytes.addAndGet(-cost);
            DirtyFile largest = null;
            for (DirtyFile file : files.values()) {
                largest = file.cost() > (largest == null ? 0 : largest.cost()) ? file : largest;
            }
            if (largest != null) {
                commitUnlessGone(largest);
            } else {
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1)); // writes under way have it all
            }
        }
    }

    private <R> R retrying(Route route, long inode, Function<Connection, R> attempt) {
        return calls.perform(route, Operation.Repeat.FREELY, () -> {
            DirtyFile file = find(route, inode);
            Connection home = file == null ? null : file.home();
            return home != null ? home : calls.pick(route);
        }, (connection, request) -> attempt.apply(connection));
    }

    /** A file that is retired before the write reaches it gives way to a new one. */
    private Change writeAtHome(Route route, long inode, Connection candidate, List<RemoteLease> lockers,
            boolean isRepeat, BiFunction<DirtyFile, Connection, Change> write) {
        while (true) {
            DirtyFile file = files.computeIfAbsent(new FileId(route.id, inode), absent -> new DirtyFile(route, inode));
            file.lockers.addAll(lockers);
            if (isRepeat) {
                file.scattered = true; // the node of the failed attempt may have taken the bytes
            }
            Change written = atHome(file, candidate, home -> write.apply(file, home));
            if (written != null) {
                return written;
            }
        }
    }

    /** Returns null, and makes no call, if the file has been retired. */
    @SuppressWarnings("LockNotBeforeTry") // the lock is traded for the exclusive one and back
    private <R> @Nullable R atHome(DirtyFile file, Connection candidate, Function<Connection, R> call) {
        Lock shared = file.lock.readLock();
        shared.lock();
        Connection home = file.home();
        if (home == null) {
            shared.unlock();
            file.lock.writeLock().lock();
            try {
                home = file.retired ? candidate : file.settleOn(candidate);
                shared.lock();
            } catch (StoreException e) {
                if (e.refusal() == Refusal.LEASE_LOST) {
                    giveUp(file);
                }
                throw e;
            } finally {
                file.lock.writeLock().unlock();
            }
        }
        try {
            return file.retired ? null : call.apply(home);
        } catch (StoreException e) {
            if (e.refusal() == Refusal.UNAVAILABLE) {
                file.leave(home);
            }
            throw e;
        } finally {
            shared.unlock();
        }
    }

    private void commitUnlessGone(DirtyFile file) {
        try {
            commit(file, false);
        } catch (StoreException e) {
            if (!file.retired) {
                throw e;
            }
        }
    }

    /** Returns null if another thread has committed the file, or given its writes up. */
    private @Nullable Change commit(DirtyFile file, boolean tellsWriter) {
        return retrying(file.route, file.inode, candidate -> commitOn(file, candidate, tellsWriter)).orElse(null);
    }

    /**
     * Writes that cannot be stored are given up when a writer is told, or when they have lost their lock. The verifier
     * then changes, for the file's other writers and for a commit that is repeated: either would otherwise succeed
     * without them.
     */
    private Optional<Change> commitOn(DirtyFile file, Connection candidate, boolean tellsWriter) {
        Connection home = candidate;
        file.lock.writeLock().lock();
        try {
            if (file.retired) {
                return Optional.empty();
            }
            home = file.settleOn(candidate);
            Change change = file.commit(home);
            retire(file);
            return Optional.of(change);
        } catch (StoreException e) {
            Refusal refusal = e.refusal();
            boolean mayPass = refusal.isTransient();
            if (refusal == Refusal.UNAVAILABLE) {
                file.leave(home);
            } else if (refusal == Refusal.STALE_FILE || refusal == Refusal.NO_SUCH_BUCKET
                    || (!mayPass && file.cost() == 0)) {
                retire(file);
            } else if (refusal == Refusal.LEASE_LOST || (!mayPass && tellsWriter)) {
                giveUp(file);
            } else if (!mayPass) {
                file.leave(home); // which has dropped the writes, and would serve reads without them
            }
            throw e;
        } finally {
            file.lock.writeLock().unlock();
        }
    }

    /** The verifier changes before any commit can find the writes gone. */
    private void giveUp(DirtyFile file) {
        losses.incrementAndGet(stripeOf(file.route, file.inode));
        retire(file);
    }

    private void retire(DirtyFile file) {
        file.retire();
        files.remove(new FileId(file.route.id, file.inode), file);
        bytes.addAndGet(-file.cost());
    }
}
