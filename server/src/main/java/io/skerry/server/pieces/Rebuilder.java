package io.skerry.server.pieces;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.blob.Device;
import io.skerry.server.cluster.Cluster;
import io.skerry.server.cluster.RepairPlan;
import io.skerry.server.cluster.Services;
import io.skerry.server.cluster.Site;
import io.skerry.server.cluster.Target;
import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import io.skerry.server.codec.Id;
import io.skerry.server.fabric.Message;
import io.skerry.server.fabric.Peers;
import io.skerry.server.namespace.Blob;
import io.skerry.server.namespace.Blob.Placement;
import io.skerry.server.namespace.Chunk;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * Writes new pieces of a stored blob from the ones that it has. The work is done by a node that is to hold one of them,
 * so that no leader carries the bytes of its whole shard.
 */
public final class Rebuilder {
    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private static final int MEMORY_KIB = 24 << 10;

    private final Cluster cluster;
    private final PieceStore store;
    private final BlobReader reader;
    private final Suspects suspects;
    private final Frames pool;
    private final Counter writtenBytes;
    private final Semaphore memory = new Semaphore(MEMORY_KIB, true);

    private record Job(long bucket, Id chunk, Blob blob, int dataPieces, List<Target> targets, long epoch) {}

    Rebuilder(Cluster cluster, PieceStore store, BlobReader reader, Suspects suspects, Frames pool,
            MeterRegistry metrics) {
        this.cluster = cluster;
        this.store = store;
        this.reader = reader;
        this.suspects = suspects;
        this.pool = pool;
        this.writtenBytes = metrics.counter("skerry.repair.bytes");
        cluster.peers().serve(Services.REBUILD, (_, request) -> serve(request.decoder()));
    }

    /** Gives the pieces that were written and synced, which may be fewer than planned. They belong to no row yet. */
    public CompletableFuture<List<Placement>> carryOut(long bucket, Chunk chunk, RepairPlan plan, long epoch) {
        if (plan.writes().isEmpty()) {
            return CompletableFuture.completedFuture(List.of());
        }
        Message request = Message.of(new Encoder().number(bucket).id(chunk.id()).with(chunk.blob(), Blob::write)
                .number(plan.dataPieces())
                .list(plan.writes(), (target, out) -> out.number(target.site().device()).number(target.number()))
                .number(epoch));
        return cluster.peers().call(plan.writes().getFirst().site().node(), Services.REBUILD, request, PATIENCE)
                .thenApply(reply -> reply.decoder().list(Placement::read));
    }

    private Message serve(Decoder in) {
        Job job = new Job(in.number(), in.id(), Blob.read(in), in.count(),
                in.list(from -> new Target(siteOf(from.count()), from.count())), in.number());
        int kib = Math.ceilDiv(job.blob().length(), 1024);
        memory.acquireUninterruptibly(kib);
        try {
            return Message.of(new Encoder().list(run(job), Placement::write));
        } finally {
            memory.release(kib);
        }
    }

    private Site siteOf(int device) {
        Site site = cluster.topology().site(device);
        if (site == null) {
            throw new StoreException(Refusal.UNAVAILABLE, "This node has not heard of device " + device + " yet");
        }
        return site;
    }

    private List<Placement> run(Job job) {
        Stripes old = Stripes.of(job.bucket(), job.chunk(), job.blob());
        Stripes fresh = old.withDataPieces(job.dataPieces());
        Scatter scatter = new Scatter(store, pool, fresh, job.epoch(), true);
        List<byte[]> moved = job.dataPieces() > 1 && old.equals(fresh) && job.targets().size() == 1
                ? copyOf(job, old, job.targets().getFirst().number())
                : null;
        if (moved != null) {
            scatter.sendRows(job.targets().getFirst(), moved);
        } else {
            scatter.send(job.targets(), framesOf(job, old), job.targets().size(), Duration.ZERO);
        }
        scatter.await(job.targets().size(), Duration.ZERO);
        suspects.report(scatter.doubtful());
        scatter.stored().forEach(placed -> writtenBytes.increment(fresh.held(placed).piece().length()));
        return scatter.stored();
    }

    /** A coded piece that is only moving need not be decoded from the others. Null if it cannot be had as it is. */
    private @Nullable List<byte[]> copyOf(Job job, Stripes stripes, int number) {
        for (Source source : reader.sourcesOf(job.blob())) {
            if (source.number() == number && source.isPrompt()) {
                try {
                    List<byte[]> rows = Peers
                            .await(store.read(source.site(), stripes.piece(number, 0), 0, stripes.rows(number)));
                    return matches(stripes, source.placed(), rows) ? rows : null;
                } catch (StoreException _) {
                    return null;
                }
            }
        }
        return null;
    }

    /** With no key to authenticate the frames, they are held against the checksums that their first writer recorded. */
    private List<byte[]> framesOf(Job job, Stripes stripes) {
        List<byte[]> frames = new ArrayList<>();
        try {
            reader.read(job.bucket(), job.chunk(), job.blob(), 0, stripes.frames(), (frame, sealed) -> frames
                    .add(Arrays.copyOf(sealed,
                            stripes.lengthAt(frame % stripes.dataPieces(), frame / stripes.dataPieces()))));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        BitSet checked = new BitSet();
        for (Placement placed : job.blob().pieces()) {
            if (placed.number() < stripes.dataPieces() && !checked.get(placed.number())) {
                checked.set(placed.number());
                if (!matches(stripes, placed, stripes.rowsOf(placed.number(), frames, pool::take))) {
                    throw new StoreException(Refusal.DAMAGED, "Blob " + stripes.blob() + " is not as it was written");
                }
            }
        }
        return frames;
    }

    private static boolean matches(Stripes stripes, Placement placed, List<byte[]> rows) {
        return Device.checksumOf(stripes.piece(placed.number(), 0), rows) == placed.checksum();
    }
}
