package io.skerry.server.pieces;

import static java.util.Objects.requireNonNull;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.erasure.ReedSolomon;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Fetches a run of a blob's frames. It asks only the pieces that hold them, and turns to other copies, or to enough
 * pieces to decode, for each that fails or is late. For one thread.
 */
final class Gather {
    private final BlobReader.Reading reading;
    private final Stripes stripes;
    private final int first;
    private final int end;
    private final int firstRow;
    private final int endRow;
    private final BitSet needed = new BitSet();
    private final List<Source> untried;
    private final BlockingQueue<Result> results = new LinkedBlockingQueue<>();
    /** Asked, and neither answered nor late. */
    private final List<Source> awaited = new ArrayList<>();
    private final Map<Integer, Result> have = new TreeMap<>();
    private int unanswered;
    private long lateAtNanos;
    private boolean someUnreachable;

    /** {@code source} is null for a piece that ends before these rows. */
    private record Result(@Nullable Source source, List<byte[]> rows, @Nullable Throwable failure) {}

    /** Starts on the frames from {@code first} up to {@code end}. */
    Gather(BlobReader.Reading reading, int first, int end) {
        this.reading = reading;
        this.stripes = reading.stripes();
        this.first = first;
        this.end = end;
        int k = stripes.dataPieces();
        firstRow = first / k;
        endRow = Math.ceilDiv(end, k);
        untried = new ArrayList<>(reading.sources());
        for (int frame = first; frame < Math.min(end, first + k); frame++) {
            needed.set(frame % k);
        }
        for (int number = 0; number < k; number++) {
            if (stripes.rows(number) <= firstRow) {
                have.put(number, new Result(null, List.of(), null));
            }
        }
        List<Source> direct = needed.stream().mapToObj(this::bestFor).flatMap(Optional::stream).toList();
        if (direct.size() == needed.cardinality() && direct.stream().allMatch(Source::isPrompt)) {
            ask(direct);
        } else {
            widen(_ -> true);
        }
    }

    int first() {
        return first;
    }

    int end() {
        return end;
    }

    /** Waits for the frames, or refuses: with DAMAGED only if every piece that might have helped is known to be bad. */
    void await() {
        while (!isComplete()) {
            if (unanswered == 0) {
                throw someUnreachable
                        ? new StoreException(Refusal.UNAVAILABLE, "Too few of the nodes that hold the data answer")
                        : new StoreException(Refusal.DAMAGED, "Part of the object is damaged or missing");
            }
            boolean mayHedge = !awaited.isEmpty() && !untried.isEmpty();
            Result result = Failures.poll(results, mayHedge ? lateAtNanos - System.nanoTime() : Long.MAX_VALUE);
            if (result == null) {
                awaited.forEach(reading::wasLate);
                awaited.clear();
                widen(source -> source.standing() != Source.Standing.STALLED); // a local read cannot be given up
            } else {
                take(result);
            }
        }
    }

    /** The array may be longer than the frame. */
    byte[] frame(int frame) {
        int number = frame % stripes.dataPieces();
        int row = frame / stripes.dataPieces();
        Result direct = have.get(number);
        return direct != null ? direct.rows().get(row - firstRow) : decode(number, row);
    }

    /** Null if the frame was decoded from several. */
    @Nullable
    Source sourceOf(int frame) {
        Result direct = have.get(frame % stripes.dataPieces());
        return direct == null ? null : direct.source();
    }

    private boolean isComplete() {
        return have.size() >= stripes.dataPieces() || needed.stream().allMatch(have::containsKey);
    }

    private Optional<Source> bestFor(int number) {
        return untried.stream().filter(source -> source.number() == number).findFirst();
    }

    private void take(Result result) {
        Source source = requireNonNull(result.source());
        unanswered--;
        awaited.remove(source);
        if (result.failure() == null) {
            have.put(source.number(), result);
            return;
        }
        if (Failures.refusalOf(result.failure()).refusal() == Refusal.DAMAGED) {
            reading.foundBad(source);
        } else {
            someUnreachable = true;
        }
        widen(_ -> true);
    }

    /** Asks as many more as it takes to have any {@code k} distinct pieces. */
    private void widen(Predicate<Source> usable) {
        Set<Integer> numbers = new HashSet<>(have.keySet());
        awaited.forEach(source -> numbers.add(source.number()));
        List<Source> more = new ArrayList<>();
        for (Source source : untried) {
            if (numbers.size() < stripes.dataPieces() && usable.test(source) && numbers.add(source.number())) {
                more.add(source);
            }
        }
        ask(more);
    }

    /** A local read blocks, and local sources sort first, so they are asked in reverse. */
    private void ask(List<Source> sources) {
        untried.removeAll(sources);
        lateAtNanos = System.nanoTime() + reading.patienceNanos();
        for (Source source : sources.stream().sorted(Comparator.comparing(Source::standing).reversed()).toList()) {
            unanswered++;
            awaited.add(source);
            int rows = Math.min(endRow, stripes.rows(source.number())) - firstRow;
            var _ = reading.fetch(source, firstRow, rows).whenComplete(
                    (fetched, failure) -> results
                            .add(new Result(source, failure == null ? fetched : List.of(), failure)));
        }
    }

    private byte[] decode(int number, int row) {
        int k = stripes.dataPieces();
        int[] numbers = have.keySet().stream().limit(k).mapToInt(Integer::intValue).toArray();
        byte[][] inputs = new byte[k][];
        int[] lengths = new int[k];
        for (int i = 0; i < k; i++) {
            lengths[i] = stripes.lengthAt(numbers[i], row);
            inputs[i] = lengths[i] == 0 ? new byte[0] : requireNonNull(have.get(numbers[i])).rows().get(row - firstRow);
        }
        byte[] out = new byte[stripes.lengthAt(0, row)];
        ReedSolomon.of(k).derive(numbers, inputs, lengths, new int[]{number}, new byte[][]{out}, out.length);
        return out;
    }
}
