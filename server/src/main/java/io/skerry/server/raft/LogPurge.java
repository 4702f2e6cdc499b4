package io.skerry.server.raft;

import java.io.IOException;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.ratis.server.raftlog.RaftLog;

/** Purges a log behind its flushed database, but keeps a bounded part for followers that still need it. */
final class LogPurge {
    /** For a follower that is catching up, or is being sent a checkpoint. */
    private static final long BYTES_FOR_THE_LIVE = 256 << 20;

    /** For one that is silent, and on a follower, which may lead next and does not know how far the others are. */
    static final long BYTES_FOR_THE_ABSENT = 8 << 20;

    private final Site site;
    private final Replica replica;
    private final Queue<Long> holds = new ConcurrentLinkedQueue<>();

    LogPurge(Site site, Replica replica) {
        this.site = site;
        this.replica = replica;
    }

    /** Keeps the log from this index on, within the bound, until it is released. */
    void hold(long index) {
        holds.add(index);
    }

    void release(long index) {
        holds.remove(index);
    }

    void run(long flushedIndex) throws IOException {
        long liveNeed = holds.stream().min(Long::compare).orElse(Long.MAX_VALUE);
        long absentNeed = replica.leads() || replica.members().isOnly(site.self()) ? Long.MAX_VALUE : -1;
        for (Feed feed : replica.feeds()) {
            if (feed.isLive()) {
                liveNeed = Math.min(liveNeed, feed.matchIndex());
            } else {
                absentNeed = Math.min(absentNeed, feed.matchIndex());
            }
        }
        boolean tight = site.ballast().isTight();
        long kept = 0;
        for (Segment segment : replica.files().listSegments(site.disk()).reversed()) {
            // The flushed entry itself stays, so that an empty log always means a lost one.
            if (segment.isOpen() || segment.last() >= flushedIndex) {
                continue;
            }
            kept += segment.file().toFile().length();
            boolean needed = (segment.last() >= liveNeed && kept <= BYTES_FOR_THE_LIVE)
                    || (segment.last() >= absentNeed && kept <= BYTES_FOR_THE_ABSENT);
            if (tight || !needed) {
                purgeThrough(segment.last());
                return;
            }
        }
    }

    private void purgeThrough(long index) throws IOException {
        // The entry that names the members may go, so the file that repeats them must be durable.
        site.disk().syncDirectory(replica.files().segments());
        RaftLog log = replica.division().getRaftLog();
        CompletableFuture<Long> purged = log.purge(index);
        // A log that closes drops what it had queued.
        while (!Calls.ends(purged, Calls.PROMPT.toNanos())) {
            if (!log.isOpened()) {
                return;
            }
        }
        purged.join();
    }
}
