package io.skerry.server.store;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.namespace.BucketView;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Damage that reads have met and the device cannot see. Each is listed for as long as its bucket holds the thing. */
final class Damage {
    private static final Logger LOG = LoggerFactory.getLogger(Damage.class);
    private static final int LISTED = 100;

    private final Map<String, Finding> bySentence = new ConcurrentHashMap<>();

    private record Finding(Bucket bucket, Predicate<BucketView> isHeld) {
        boolean isOver() {
            try {
                return bucket.read(view -> {
                    view.liveBucket();
                    return !isHeld.test(view);
                });
            } catch (StoreException e) {
                return e.refusal() == Refusal.NO_SUCH_BUCKET;
            }
        }
    }

    void report(Bucket bucket, String subject, String how, Predicate<BucketView> isHeld) {
        String sentence = subject + " of bucket " + bucket.record().name() + " " + how;
        if (bySentence.size() >= LISTED || bySentence.put(sentence, new Finding(bucket, isHeld)) == null) {
            LOG.error("{}", sentence);
        }
    }

    List<String> list() {
        bySentence.values().removeIf(Finding::isOver);
        List<String> sentences = new ArrayList<>(new TreeSet<>(bySentence.keySet()));
        if (sentences.size() >= LISTED) {
            sentences.add("Reads have met damage in " + LISTED + " places or more: the log names the rest");
        }
        return sentences;
    }
}
