package io.skerry.system.history;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.random.RandomGenerator;

/**
 * A few names that all clients contend for, until so much has happened there that judging more would take too long.
 * A value is a size that nothing else in the directory has had, so a listing or a look-up shows it as well as a read.
 */
final class Directory {
    static final List<String> NAMES = List.of("a", "b", "c");
    private static final int MOST_CALLS = 250;
    /** The search is exponential in the calls that are under way or unknown. */
    private static final int MOST_OPEN = 12;
    private static final int MOST_UNKNOWN = 4;
    /** The sizes from here to {@link #ONE_FRAME} are of files that NFS created at that size, and hold zeros. */
    private static final int BLANK = 2000;
    private static final int ONE_FRAME = 5000;
    private static final int CODED = 140_000;
    private static final int TWO_CHUNKS = 4_200_000;

    final String bucket;
    final String name;
    private final Map<Integer, String> etags = new ConcurrentHashMap<>();
    private final Map<String, Integer> lastTagged = new ConcurrentHashMap<>();
    private final AtomicInteger values = new AtomicInteger();
    private int calls;
    private int open;
    private int unknown;

    Directory(String bucket, String name) {
        this.bucket = bucket;
        this.name = name;
    }

    synchronized boolean isSpent() {
        return calls >= MOST_CALLS || open >= MOST_OPEN || unknown >= MOST_UNKNOWN;
    }

    synchronized void begin() {
        calls++;
        open++;
    }

    synchronized void end(boolean mayYetHappen) {
        if (mayYetHappen) {
            unknown++;
        } else {
            open--;
        }
    }

    String prefix() {
        return name + "/";
    }

    int newValue(RandomGenerator random) {
        int draw = random.nextInt(400);
        return values.incrementAndGet() + (draw == 0 ? TWO_CHUNKS : draw < 40 ? CODED : draw < 200 ? ONE_FRAME : 0);
    }

    int newBlankValue() {
        return values.incrementAndGet() + BLANK;
    }

    byte[] bytesOf(int value) {
        return value >= BLANK && value < ONE_FRAME ? new byte[value] : Text.of(this + "/" + value, value);
    }

    /** Checks the first bytes of a value, or all of them. */
    void check(int value, byte[] bytes) {
        assertThat(Arrays.mismatch(bytes, Arrays.copyOf(bytesOf(value), bytes.length)))
                .as("the first wrong byte of value %d", value).isEqualTo(-1);
    }

    void noteEtag(String key, int value, String etag) {
        String plain = etag.replace("&quot;", "").replace("\"", "");
        assertThat(etags.computeIfAbsent(value, _ -> plain)).as("the ETag of value %d", value).isEqualTo(plain);
        lastTagged.put(key, value);
    }

    String etagOf(int value) {
        return etags.get(value);
    }

    /** A value whose ETag is known, and that the name may well have: 0 if there is none. */
    int likelyValueOf(String key) {
        return lastTagged.getOrDefault(key, 0);
    }

    @Override
    public String toString() {
        return bucket + "/" + name;
    }
}
