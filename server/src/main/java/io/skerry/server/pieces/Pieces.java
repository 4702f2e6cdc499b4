package io.skerry.server.pieces;

import io.micrometer.core.instrument.MeterRegistry;
import io.skerry.server.cluster.Cluster;

/** The parts of this package, wired together for one node. */
public record Pieces(Devices devices, Frames frames, PieceStore store, Suspects suspects, BadPieces bad,
        BlobWriter writer, BlobReader reader, Rebuilder rebuilder) {
    /** Starts to serve the devices to the other nodes. */
    public static Pieces serve(Cluster cluster, Devices devices, MeterRegistry metrics) {
        Frames frames = new Frames();
        Suspects suspects = new Suspects(cluster);
        BadPieces bad = new BadPieces();
        PieceStore store = new PieceStore(cluster.peers(), devices, suspects);
        BlobReader reader = new BlobReader(cluster, store, bad, frames, metrics);
        return new Pieces(devices, frames, store, suspects, bad,
                new BlobWriter(cluster, devices, store, suspects, frames), reader,
                new Rebuilder(cluster, store, reader, suspects, frames, metrics));
    }
}
