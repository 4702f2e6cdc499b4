package io.skerry.system.history;

import com.google.gson.Gson;
import com.google.gson.annotations.SerializedName;
import io.skerry.system.cluster.Journal;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;

/** Writes each call down for tools/histories, with times that are nanoseconds since the history began. */
final class History implements AutoCloseable {
    private static final Gson JSON = new Gson();

    private final long originNanos = System.nanoTime();
    private final Writer out;
    private final Map<String, Map<Outcome, Integer>> counts = new TreeMap<>();
    private final Map<String, Integer> changes = new HashMap<>();
    private final List<String> surprises = new ArrayList<>();

    private record Event(String subject, String via, String kind, String name, String to, int value, int expected,
            List<Integer> blocks, String outcome, Map<String, Integer> seen, long call,
            @SerializedName("return") long returned) {}

    History(Path file) throws IOException {
        out = Files.newBufferedWriter(file);
        Journal.note("the history begins");
    }

    /** Makes a call, and returns its outcome. */
    Outcome record(Door door, Object subject, Call call, Supplier<Answer> action) {
        long began = System.nanoTime() - originNanos;
        Answer answer;
        try {
            answer = action.get();
        } catch (RuntimeException | AssertionError e) {
            surprise(door + " on " + subject + ": " + call, e);
            answer = Answer.of(Outcome.UNKNOWN);
        }
        add(door, call, answer.outcome(),
                new Event(subject.toString(), door.toString(), lower(call.kind()), call.name(), call.to(), call.value(),
                        call.expected(), call.blocks(), lower(answer.outcome()), answer.seen(), began,
                        System.nanoTime() - originNanos));
        return answer.outcome();
    }

    synchronized void surprise(String what, Throwable failure) {
        surprises.add(what + ": " + failure);
        Journal.note("UNEXPECTED %s", surprises.getLast());
    }

    /** The wrong bytes, and the failures that no fault excuses. */
    synchronized List<String> surprises() {
        return List.copyOf(surprises);
    }

    /** How many changes have been acknowledged. */
    synchronized int changesThrough(String protocol) {
        return changes.getOrDefault(protocol, 0);
    }

    /** By protocol and kind. */
    synchronized Map<String, Map<Outcome, Integer>> counts() {
        return counts;
    }

    @Override
    public synchronized void close() throws IOException {
        out.close();
    }

    private synchronized void add(Door door, Call call, Outcome outcome, Event event) {
        counts.computeIfAbsent(door.protocol() + " " + event.kind(), _ -> new EnumMap<>(Outcome.class)).merge(outcome,
                1, Integer::sum);
        if (outcome == Outcome.OK && call.kind().changes()) {
            changes.merge(door.protocol(), 1, Integer::sum);
        }
        try {
            out.write(JSON.toJson(event) + "\n");
        } catch (IOException e) {
            surprise("writing the history", e);
        }
    }

    private static String lower(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
