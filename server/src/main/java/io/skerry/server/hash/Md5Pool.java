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

/**
 * Brings together the bodies that wait for their MD5. It has no thread: whoever needs a result hashes that body, and
 * fills the other lanes with those of others. At most half of the cores do so at a time, so that under load lanes fill.
 */
public final class Md5Pool {
    /** After each 64 KiB, bodies that have come since can join. */
    private static final int STEP_BLOCKS = 1024;
    /** So many bytes must have had company before the vector code is worth warming. */
    private static final long WORTHWHILE_BLOCKS = (32 << 20) / ScalarMd5.BLOCK_BYTES;
    private static final int NOT_AWAITED = -1;

    private final int mostHashers;
    private final ReentrantLock lock = new ReentrantLock();
    /** Offered, unfinished, and in nobody's hands. */
    private final SequencedSet<Job> queue = new LinkedHashSet<>();
    private final Deque<Lanes> idleLanes = new ArrayDeque<>();
    private int hashers;
    private int unfinished;
    private long blocksInCompany;
    private volatile boolean vectorized;

    /** The part of a backlog that has been offered. */
    final class Job {
        private final Backlog body;
        private final Condition news = lock.newCondition();
        private int blocks;
        /** How many blocks may be left when its owner's wait ends, if it waits. */
        private int awaited = NOT_AWAITED;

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

    Job newJob(Backlog body) {
        return new Job(body);
    }

    /** Lets any thread hash so many more of its blocks. */
    void offer(Job job, int blocks) {
        lock.lock();
        try {
            if (job.blocks == 0) {
                unfinished++;
                queue.add(job);
            }
            job.blocks += blocks;
            if (unfinished >= Lanes.LEAST_BODIES && blocksInCompany < WORTHWHILE_BLOCKS) {
                noteCompany(blocks);
            }
        } finally {
            lock.unlock();
        }
    }

    /** Returns once at most so many of the offered blocks are left. Ignores interrupts. */
    void await(Job job, int left) {
        lock.lock();
        try {
            job.awaited = left;
            while (job.blocks > left) {
                if ((hashers < mostHashers || !vectorized || unfinished < Lanes.LEAST_BODIES) && queue.remove(job)) {
                    step(job);
                } else {
                    job.news.awaitUninterruptibly();
                }
            }
            job.awaited = NOT_AWAITED;
            queue.stream().filter(other -> other.awaited != NOT_AWAITED).findFirst()
                    .ifPresent(next -> next.news.signal());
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
        int blocks = STEP_BLOCKS;
        for (Job job : jobs) {
            blocks = Math.min(blocks, job.blocks);
        }
        hashers++;
        lock.unlock();
        try {
            if (lanes == null) {
                own.body.hashAlone(blocks);
            } else {
                lanes.hash(jobs.stream().map(job -> job.body).toList(), blocks);
            }
        } finally {
            lock.lock();
            hashers--;
            if (lanes != null) {
                idleLanes.push(lanes);
            }
            for (Job job : jobs.reversed()) {
                putBack(job, blocks);
            }
        }
    }

    private void putBack(Job job, int hashed) {
        job.blocks -= hashed;
        if (job.blocks > 0) {
            queue.addFirst(job);
        } else {
            unfinished--;
        }
        if (job.blocks <= job.awaited) {
            job.news.signal();
        }
    }
}
