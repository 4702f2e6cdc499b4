package io.skerry.server.hash;

import static java.util.Objects.requireNonNullElseGet;

import io.skerry.server.platform.VectorModule;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * Brings together the bodies that wait for their MD5. It has no thread: whoever needs a result hashes that body, and
 * fills the other lanes with those of others. At most half of the cores do so at a time, so that under load lanes fill.
 */
public final class Md5Pool {
    /** After each 64 KiB, bodies that have come since can join. */
    private static final int STEP_BLOCKS = 1024;
    /** So many bytes must have had company before the vector code is worth warming. */
    private static final long WORTHWHILE_BLOCKS = (32 << 20) / ScalarMd5.BLOCK_BYTES;

    private final int mostHashers;
    private final ReentrantLock lock = new ReentrantLock();
    /** Offered, unfinished, and in nobody's hands. */
    private final SequencedSet<Job> queue = new LinkedHashSet<>();
    private final Deque<Lanes> idleLanes = new ArrayDeque<>();
    private int hashers;
    private int unfinished;
    private long blocksInCompany;
    private volatile boolean vectorized;

    /** A backlog that belongs to the pool until {@link #await} returns. */
    final class Job {
        private final Backlog body;
        private final Condition news = lock.newCondition();
        private boolean awaited;
        private boolean done;

        private Job(Backlog body) {
            this.body = body;
        }
    }

    public Md5Pool() {
        this(Math.max(1, Runtime.getRuntime().availableProcessors() / 2), false);
    }

    Md5Pool(int mostHashers, boolean vectorized) {
        this.mostHashers = mostHashers;
        this.vectorized = vectorized;
    }

    public Md5 newDigest() {
        return new Md5(this);
    }

    Job offer(Backlog body) {
        Job job = new Job(body);
        lock.lock();
        try {
            if (++unfinished >= Lanes.LEAST_BODIES && blocksInCompany < WORTHWHILE_BLOCKS) {
                noteCompany(body.blocks());
            }
            queue.add(job);
        } finally {
            lock.unlock();
        }
        return job;
    }

    /** Ignores interrupts. */
    void await(Job job) {
        lock.lock();
        try {
            job.awaited = true;
            while (!job.done) {
                if ((hashers < mostHashers || !vectorized || unfinished < Lanes.LEAST_BODIES) && queue.remove(job)) {
                    step(job);
                } else {
                    job.news.awaitUninterruptibly();
                }
            }
            queue.stream().filter(other -> other.awaited).findFirst().ifPresent(next -> next.news.signal());
        } finally {
            lock.unlock();
        }
    }

    private void noteCompany(int blocks) {
        blocksInCompany += blocks;
        if (blocksInCompany >= WORTHWHILE_BLOCKS) {
            Thread.ofPlatform().name("warm-up").daemon()
                    .start(() -> vectorized = VectorModule.PRESENT && Lanes.warmUp());
        }
    }

    /** Lets go of the lock while it hashes. */
    private void step(Job own) {
        List<Job> jobs = new ArrayList<>(List.of(own));
        boolean together = vectorized && 1 + queue.size() >= Lanes.LEAST_BODIES;
        while (together && jobs.size() < VectorMd5.LANES && !queue.isEmpty()) {
            jobs.add(queue.removeFirst());
        }
        Lanes lanes = together ? requireNonNullElseGet(idleLanes.poll(), Lanes::new) : null;
        hashers++;
        lock.unlock();
        try {
            hash(jobs.stream().map(job -> job.body).toList(), lanes);
        } finally {
            lock.lock();
            hashers--;
            if (lanes != null) {
                idleLanes.push(lanes);
            }
            jobs.reversed().forEach(this::putBack);
        }
    }

    private static void hash(List<Backlog> bodies, @Nullable Lanes lanes) {
        int blocks = STEP_BLOCKS;
        for (Backlog body : bodies) {
            blocks = Math.min(blocks, body.blocks());
        }
        if (lanes == null) {
            bodies.getFirst().hashAlone(blocks);
        } else {
            lanes.hash(bodies, blocks);
        }
    }

    private void putBack(Job job) {
        if (job.body.blocks() > 0) {
            queue.addFirst(job);
        } else {
            unfinished--;
            job.done = true;
            job.news.signal();
        }
    }
}
