package io.skerry.server.pieces;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.skerry.api.NodeState;
import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.blob.PieceReader;
import io.skerry.server.cluster.Cluster;
import io.skerry.server.cluster.Site;
import io.skerry.server.codec.Id;
import io.skerry.server.namespace.Blob;
import io.skerry.server.namespace.Blob.Placement;
import io.skerry.server.pieces.Source.Standing;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** Reads a blob's sealed frames from the nearest pieces that answer, and reports the bad ones that it meets. */
public final class BlobReader {
    /** A long read holds two windows: the one that it is passing on, and the next. */
    private static final int[] WINDOW_FRAMES = {16, 4};
    private static final int READ_AHEAD_FRAMES = 512;

    private final Cluster cluster;
    private final PieceStore store;
    private final BadPieces badPieces;
    private final Frames pool;
    private final Counter hedges;
    private final Latencies latencies = new Latencies();
    private final Semaphore readAhead = new Semaphore(READ_AHEAD_FRAMES);

    /** Takes frames in order. */
    @FunctionalInterface
    public interface Sink {
        /** Says whether the frame is authentic. The array may be longer than the frame, and is only lent. */
        boolean accept(int frame, byte[] sealed) throws IOException;
    }

    BlobReader(Cluster cluster, PieceStore store, BadPieces badPieces, Frames pool, MeterRegistry metrics) {
        this.cluster = cluster;
        this.store = store;
        this.badPieces = badPieces;
        this.pool = pool;
        this.hedges = metrics.counter("skerry.read.hedges");
    }

    /** Passes on the frames from {@code first} up to {@code end}, or refuses with DAMAGED or UNAVAILABLE on the way. */
    public void read(long bucket, Id chunk, Blob blob, int first, int end, Sink sink) throws IOException {
        new Reading(Stripes.of(bucket, chunk, blob), sourcesOf(blob), first, end, sink).run();
    }

    /** The best first. Equals are shuffled by the blob's id, which spreads reads over the copies. */
    List<Source> sourcesOf(Blob blob) {
        List<Source> sources = new ArrayList<>(blob.pieces().size());
        for (Placement placed : blob.pieces()) {
            Site site = cluster.topology().site(placed.device());
            if (site == null) {
                // The writer may have known of a device before this node did.
                site = cluster.mirror().latest().topology().site(placed.device());
            }
            if (site != null && site.nodeState() != NodeState.REMOVED) {
                sources.add(new Source(placed, site, standingOf(placed, site)));
            }
        }
        Collections.rotate(sources, (int) blob.id().low());
        sources.sort(Comparator.comparing(Source::standing).thenComparingInt(Source::number));
        return sources;
    }

    private Standing standingOf(Placement placed, Site site) {
        if (placed.damaged() || !site.reliedOn() || !cluster.heartbeats().isUp(site.node())) {
            return Standing.DOUBTFUL;
        }
        if (store.isLocal(site)) {
            return store.isSlow(site) ? Standing.STALLED : Standing.LOCAL;
        }
        return latencies.isSlow(site.node()) || cluster.heartbeats().isSlow(site) ? Standing.SLOW : Standing.REMOTE;
    }

    /** One call of {@link #read}. */
    final class Reading {
        private final Stripes stripes;
        private final List<Source> sources;
        private final int end;
        private final Sink sink;
        private int next;

        private Reading(Stripes stripes, List<Source> sources, int first, int end, Sink sink) {
            this.stripes = stripes;
            this.sources = sources;
            this.next = first;
            this.end = end;
            this.sink = sink;
        }

        Stripes stripes() {
            return stripes;
        }

        List<Source> sources() {
            return sources;
        }

        long patienceNanos() {
            return latencies.patienceNanos();
        }

        CompletableFuture<List<byte[]>> fetch(Source source, int firstRow, int rows) {
            long startedNanos = System.nanoTime();
            CompletableFuture<List<byte[]>> fetched = store.read(source.site(),
                    stripes.piece(source.number(), source.placed().epoch()), firstRow, rows);
            if (!store.isLocal(source.site())) {
                var _ = fetched.thenRun(() -> latencies.answered(System.nanoTime() - startedNanos));
            }
            return fetched;
        }

        void wasLate(Source source) {
            hedges.increment();
            latencies.wasLate(source.site().node());
        }

        /** It becomes the last resort, since its other frames may be sound. */
        void foundBad(Source source) {
            badPieces.report(stripes, source.placed());
            if (sources.remove(source)) {
                sources.add(new Source(source.placed(), source.site(), Standing.DOUBTFUL));
            }
        }

        private void run() throws IOException {
            if (stripes.dataPieces() == 1 && !sources.isEmpty() && sources.getFirst().standing() == Standing.LOCAL) {
                streamLocal(sources.getFirst());
            }
            if (next == end) {
                return;
            }
            for (int window : WINDOW_FRAMES) {
                int lease = Math.min(2 * window, end - next);
                if (lease > 1 && readAhead.tryAcquire(lease)) {
                    try {
                        gatherAll(window);
                        return;
                    } finally {
                        readAhead.release(lease);
                    }
                }
            }
            gatherSingly(end);
        }

        /** Allocates nothing. It stops early, and quietly, where the other pieces have to take over. */
        private void streamLocal(Source source) throws IOException {
            byte[] sealed = pool.take();
            try (PieceReader piece = openOrNull(source)) {
                while (piece != null && next < end && tryRead(piece, source, sealed)) {
                    deliver(sealed, source);
                    if (!sources.contains(source)) {
                        return;
                    }
                }
            } finally {
                pool.give(sealed);
            }
        }

        private @Nullable PieceReader openOrNull(Source source) {
            try {
                return store.open(stripes.held(source.placed()));
            } catch (StoreException _) {
                return null;
            }
        }

        private boolean tryRead(PieceReader piece, Source source, byte[] into) {
            try {
                PieceStore.readRow(piece, next, into);
                return true;
            } catch (StoreException _) {
                foundBad(source);
                return false;
            }
        }

        private void gatherAll(int window) throws IOException {
            for (Gather current = windowAt(next, window); current != null;) {
                Gather ahead = windowAt(current.end(), window);
                if (tryAwait(current)) {
                    deliverAll(current);
                }
                // Pieces that are each damaged somewhere may still make up every single frame.
                gatherSingly(current.end());
                current = ahead;
            }
        }

        /** Windows end on whole rows where they can, so that no row is fetched twice. */
        private @Nullable Gather windowAt(int first, int window) {
            int k = stripes.dataPieces();
            int last = window < k ? first + window : (first + window) / k * k;
            return first == end ? null : new Gather(this, first, Math.min(end, last));
        }

        private boolean tryAwait(Gather gather) {
            try {
                gather.await();
                return true;
            } catch (StoreException e) {
                if (e.refusal() != Refusal.DAMAGED) {
                    throw e;
                }
                return false;
            }
        }

        private void gatherSingly(int until) throws IOException {
            while (next < until) {
                Gather single = new Gather(this, next, next + 1);
                single.await();
                deliverAll(single);
            }
        }

        /** Stops at a frame that is not authentic. */
        private void deliverAll(Gather gather) throws IOException {
            for (int frame = gather.first(); frame < gather.end() && frame == next; frame++) {
                deliver(gather.frame(frame), gather.sourceOf(frame));
            }
        }

        private void deliver(byte[] sealed, @Nullable Source source) throws IOException {
            if (sink.accept(next, sealed)) {
                next++;
            } else if (source == null) {
                throw new StoreException(Refusal.DAMAGED, "Part of the object failed authentication");
            } else {
                // It passed its checksum, so it was written wrong or forged, and nothing of it is trusted.
                badPieces.report(stripes, source.placed());
                sources.removeIf(other -> other.placed().equals(source.placed()));
            }
        }
    }
}
