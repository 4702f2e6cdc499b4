package io.skerry.system.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.system.cluster.Journal;
import io.skerry.system.cluster.Member;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Random;
import java.util.SequencedMap;
import java.util.regex.Pattern;

/** One protocol's share of the churn: rounds of work on a few files of its own, whose names are never used again. */
abstract class Churner {
    /** Cheap requests in each round, so that even a short run shows what a request leaves behind. */
    static final int LOOKS = 25;

    private static final int LIVE_FILES = 24;
    /** How each client words "try again", which a busy machine causes by holding up a leader or a lease's renewal. */
    private static final Pattern TRY_AGAIN = Pattern.compile(
            "but was: (503|DELAY|BADSESSION|LAYOUTUNAVAILABLE|LAYOUTTRYLATER)|status 10008|UnavailableException");

    final Random random;
    private final String protocol;
    private final List<Member> nodes;
    private final SequencedMap<String, String> live = new LinkedHashMap<>();
    private int names;
    private int rounds;
    private int refusedRounds;

    /** A client, for as long as one round lasts. A file is only ever overwritten with as many bytes as it has. */
    interface Client {
        void write(String name, String content) throws Exception;

        String read(String name) throws Exception;

        void delete(String name) throws Exception;
    }

    Churner(String protocol, List<Member> nodes, long seed) {
        this.protocol = protocol;
        this.nodes = nodes;
        random = new Random(seed);
    }

    static boolean saysTryAgain(Throwable failure) {
        return failure instanceof StoreException refused
                ? refused.refusal() == Refusal.UNAVAILABLE || refused.refusal() == Refusal.BUSY
                : TRY_AGAIN.matcher(failure.toString()).find();
    }

    abstract void round(Member node) throws Exception;

    final void runRound() throws Exception {
        rounds++;
        try {
            round(anyNode());
        } catch (RuntimeException | AssertionError e) {
            if (!saysTryAgain(e)) {
                throw e;
            }
            refusedRounds++;
            Journal.note("%s was told to try again: %s", protocol, e.toString().replaceAll("\\s+", " "));
        }
    }

    final void assertMostlyServed() {
        assertThat(refusedRounds).as("refused rounds of %s", this).isLessThan(Math.max(3, rounds / 10));
        assertThat(rounds).isGreaterThan(refusedRounds);
    }

    /** Adds a file, overwrites one, reads two and deletes the oldest. One whose change fails is forgotten. */
    final void turnOver(Client client) throws Exception {
        write(client, newName(), random.nextInt(1, random.nextInt(8) == 0 ? 300_000 : 12_000));
        String changed = anyName();
        write(client, changed, live.remove(changed).length());
        for (String name : List.of(changed, anyName())) {
            Text.assertSame(name, client.read(name), live.get(name));
        }
        while (live.size() > LIVE_FILES) {
            client.delete(live.pollFirstEntry().getKey());
        }
    }

    final String newName() {
        return protocol + "-" + names++;
    }

    final String anyName() {
        return List.copyOf(live.keySet()).get(random.nextInt(live.size()));
    }

    final Member anyNode() {
        return nodes.get(random.nextInt(nodes.size()));
    }

    /** True in one of so many rounds, the first of them early. */
    final boolean isEvery(int period) {
        return rounds % period == 1;
    }

    @Override
    public final String toString() {
        return "%s %d (%d refused)".formatted(protocol, rounds, refusedRounds);
    }

    private void write(Client client, String name, int length) throws Exception {
        String content = Text.of(length, random);
        client.write(name, content);
        live.put(name, content);
    }
}
