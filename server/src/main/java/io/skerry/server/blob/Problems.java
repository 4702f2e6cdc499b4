package io.skerry.server.blob;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What is wrong with a device, in sentences. Each is logged once, and stays until its subject is mended or gone. */
final class Problems {
    private static final Logger LOG = LoggerFactory.getLogger(Problems.class);
    private static final int LISTED = 100;

    /** The subjects other than a {@link PieceKey} or a {@link Segment}. They are listed however many others are. */
    enum Part {
        WRITES,
        INDEX,
        CHECKPOINTS,
        OVERFLOW
    }

    private final Path device;
    private final Map<Object, String> bySubject = new ConcurrentHashMap<>();

    /** What no reader has met, so that no repair is under way, and whether a scrub has looked since. */
    private final Map<Object, Boolean> scrubbed = new ConcurrentHashMap<>();

    Problems(Path device) {
        this.device = device;
    }

    /** Returns the whole sentence. */
    String report(Object subject, String predicate) {
        String sentence = "The device in " + device + " " + predicate;
        if (!(subject instanceof Part) && bySubject.size() >= LISTED) {
            report(Part.OVERFLOW, "has found more than " + LISTED + " problems, and lists no more");
        } else if (bySubject.putIfAbsent(subject, sentence) == null) {
            LOG.error("{}", sentence);
        }
        return sentence;
    }

    String damaged(StoredPiece stored) {
        return report(stored.key(), "has damage in " + stored.key() + ", in " + Segment.fileName(stored.segment())
                + " at byte " + Address.offset(stored.address()));
    }

    void clear(Object subject) {
        scrubbed.remove(subject);
        unlist(subject);
    }

    /** Notes that the device came upon a problem by itself. */
    void wantScrubFor(Object subject) {
        if (bySubject.containsKey(subject)) {
            scrubbed.putIfAbsent(subject, false);
        }
    }

    void wantScrubForAll() {
        bySubject.keySet().forEach(this::wantScrubFor);
    }

    Set<Object> unscrubbed() {
        return scrubbed.entrySet().stream().filter(each -> !each.getValue()).map(Map.Entry::getKey)
                .collect(Collectors.toSet());
    }

    /** What a segment has lost is by now queued for repair, and the status tells of that. */
    void scrubbed(Set<Object> subjects) {
        subjects.forEach(subject -> scrubbed.replace(subject, true));
        subjects.stream().filter(Segment.class::isInstance).forEach(this::unlist);
    }

    boolean has(Object subject) {
        return bySubject.containsKey(subject) || scrubbed.containsKey(subject);
    }

    private void unlist(Object subject) {
        // Damage that went unlisted is reported again by the next read or scrub that meets it.
        if (bySubject.remove(subject) != null && bySubject.keySet().stream().noneMatch(PieceKey.class::isInstance)) {
            bySubject.remove(Part.OVERFLOW);
        }
    }

    void clearAll() {
        bySubject.clear();
    }

    List<String> list() {
        return bySubject.values().stream().sorted().toList();
    }
}
