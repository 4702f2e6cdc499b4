package io.skerry.server.files;

import java.security.SecureRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;

/**
 * The write verifiers of one run of a node, by stripe of files. A dropped batch changes only its own stripe's: Linux's
 * close and unlock do not wait for what a changed verifier has it send again, so those bytes would land later, over
 * what others have written since. A stripe takes the latest once it has been quiet, since NFS expects one for a server.
 */
final class Verifiers {
    /** Linux commits what it has written within half of this. */
    private static final long QUIET_NANOS = TimeUnit.SECONDS.toNanos(60);

    private final long first = new SecureRandom().nextLong();
    private final AtomicLong drops = new AtomicLong();
    /** How many of the {@link #drops} each stripe shows. It only grows, so no verifier comes back. */
    private final AtomicLongArray shown;
    private final AtomicLongArray writtenAtNanos;

    Verifiers(int stripes) {
        shown = new AtomicLongArray(stripes);
        writtenAtNanos = new AtomicLongArray(stripes);
    }

    long forWrite(int stripe, long nowNanos) {
        if (nowNanos - writtenAtNanos.getAndSet(stripe, nowNanos) > QUIET_NANOS) {
            shown.accumulateAndGet(stripe, drops.get(), Math::max);
        }
        return forCommit(stripe);
    }

    long forCommit(int stripe) {
        return first + shown.get(stripe);
    }

    void change(int stripe) {
        shown.accumulateAndGet(stripe, drops.incrementAndGet(), Math::max);
    }
}
