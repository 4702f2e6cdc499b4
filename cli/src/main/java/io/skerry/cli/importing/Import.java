package io.skerry.cli.importing;

import io.skerry.api.BucketSettings;
import io.skerry.api.Limits;
import io.skerry.api.Refusal;
import io.skerry.api.Store;
import io.skerry.api.StoreException;
import io.skerry.cli.s3.Listed;
import io.skerry.cli.s3.S3Client;
import io.skerry.cli.s3.S3Exception;
import io.skerry.cli.s3.S3Location;
import io.skerry.cli.s3.UnreachableException;
import io.skerry.cli.transfer.Jobs;
import io.skerry.cli.transfer.Tally;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * Copies the current objects of another store, many at once. An object appears only whole and checked, so what the
 * target holds is the record of what is done, and running again goes on from there.
 */
public final class Import {
    private static final Set<Refusal> CONCERNS_ALL = Set.of(Refusal.UNAVAILABLE, Refusal.DENIED, Refusal.NO_SUCH_BUCKET,
            Refusal.OUT_OF_SPACE, Refusal.QUOTA_EXCEEDED);
    /** One object that always breaks off must not keep the others from being copied. */
    private static final int UNANSWERED_IN_A_ROW = 16;

    final S3Client source;
    final Store target;
    final Unfinished unfinished;
    final Options options;
    final Tally tally;
    /** Bounds the bodies under way, be they objects or parts. */
    final Semaphore streams;

    private final Listener listener;
    private final LongAdder sizeOnly = new LongAdder();
    private final AtomicInteger unanswered = new AtomicInteger();

    /**
     * How to copy.
     *
     * @param trustsEtags whether an ETag that looks like an MD5, of the object or of its parts' MD5s, is one
     * @param largestPutBytes an object above this that has no parts of its own is stored in parts all the same
     */
    public record Options(int parallel, boolean trustsEtags, long largestPutBytes) {
        public Options(int parallel, boolean trustsEtags) {
            this(parallel, trustsEtags, Limits.BODY_BYTES);
        }
    }

    /** Is called from many threads. */
    public interface Listener {
        void copied(Listed object, Outcome outcome);

        void failed(Listed object, String reason);
    }

    public Import(S3Client source, Store target, Unfinished unfinished, Options options, Tally tally,
            Listener listener) {
        this.source = source;
        this.target = target;
        this.unfinished = unfinished;
        this.options = options;
        this.tally = tally;
        this.listener = listener;
        streams = new Semaphore(options.parallel());
    }

    /** How many of the copied objects had no digest to be held against. */
    public long sizeOnly() {
        return sizeOnly.sum();
    }

    /** Copies under the same keys, into a bucket that is made if it is missing. Throws what all objects would meet. */
    public void copy(S3Location from, String bucket) throws IOException {
        Jobs jobs = new Jobs(options.parallel());
        try {
            try {
                source.list(from, page -> copyPage(page, bucket, jobs));
            } finally {
                jobs.finish();
            }
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    private void copyPage(List<Listed> page, String bucket, Jobs jobs) {
        createIfMissing(bucket); // only now, so that a mistyped source leaves no bucket behind
        tally.filesFound.add(page.size());
        page.forEach(object -> tally.bytesFound.add(object.size()));
        page.forEach(object -> jobs.start(() -> copyObject(object, bucket)));
    }

    private void createIfMissing(String bucket) {
        try {
            target.buckets().get(bucket);
        } catch (StoreException e) {
            if (e.refusal() == Refusal.NO_SUCH_BUCKET) {
                target.buckets().create(bucket, BucketSettings.DEFAULT);
            } else if (e.refusal() != Refusal.DENIED) { // a key for one prefix may not look at the bucket
                throw e;
            }
        }
    }

    private void copyObject(Listed object, String bucket) {
        try {
            count(object, new ObjectImport(this, object, bucket).run());
            unanswered.set(0);
        } catch (S3Exception e) {
            if (e.status() == 404 && isGone(object)) {
                count(object, Outcome.GONE);
            } else {
                fail(object, e.status() == 412 ? "It changed meanwhile: import again" : e.getMessage());
            }
        } catch (IOException e) {
            if (e instanceof UnreachableException && unanswered.incrementAndGet() >= UNANSWERED_IN_A_ROW) {
                throw new UncheckedIOException(e);
            }
            fail(object, e.getMessage());
        } catch (StoreException e) {
            if (CONCERNS_ALL.contains(e.refusal())) {
                throw e;
            }
            fail(object, switch (e.refusal()) {
                case BAD_DIGEST -> ObjectImport.WRONG_ETAG;
                case BAD_CHECKSUM -> ObjectImport.WRONG_CHECKSUM;
                default -> e.getMessage();
            });
        }
    }

    /** A 404 is no proof: a proxy that rewrites paths gives one too, and so does a bucket that is deleted. */
    private boolean isGone(Listed object) {
        try {
            return !source.isListed(object);
        } catch (IOException _) {
            return false;
        }
    }

    private void count(Listed object, Outcome outcome) {
        switch (outcome) {
            case VERIFIED, SIZE_ONLY -> {
                tally.copied.increment();
                sizeOnly.add(outcome == Outcome.SIZE_ONLY ? 1 : 0);
                listener.copied(object, outcome);
            }
            case UNCHANGED, GONE -> {
                (outcome == Outcome.GONE ? tally.skipped : tally.unchanged).increment();
                tally.filesFound.decrement();
                tally.bytesFound.add(-object.size());
            }
        }
    }

    private void fail(Listed object, @Nullable String reason) {
        tally.failed.increment();
        listener.failed(object, String.valueOf(reason));
    }
}
