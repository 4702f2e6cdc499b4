package io.skerry.server.files;

import io.micrometer.core.instrument.MeterRegistry;
import io.skerry.api.file.Volume;
import io.skerry.server.store.Catalog;
import io.skerry.server.store.DataPlane;
import io.skerry.server.store.LocalLeases;

/** This node's way into every bucket's files. The volumes share one write buffer and one cache. */
public final class Volumes implements AutoCloseable {
    private final Catalog catalog;
    private final LocalLeases leases;
    private final StoredBytes stored;
    private final ReadAhead readAhead;
    private final Patcher patcher;
    private final WriteBuffer buffer;
    private final Opens opens;

    public Volumes(Catalog catalog, DataPlane data, LocalLeases leases, MeterRegistry metrics) {
        this.catalog = catalog;
        this.leases = leases;
        this.stored = new StoredBytes(data);
        this.readAhead = new ReadAhead(stored);
        this.patcher = new Patcher(data, stored);
        this.buffer = new WriteBuffer(data, patcher, metrics);
        this.opens = new Opens(catalog.cluster(), data.pins(), leases);
    }

    /** Once the bucket is deleted its calls are refused, also if another bucket has taken the name. */
    public Volume of(long bucket) {
        Home home = new Home(catalog, bucket);
        LocalInodes inodes = new LocalInodes(home, buffer, patcher);
        return new LocalVolume(home, new LocalDirectories(home, buffer, inodes), inodes,
                new LocalContents(home, buffer, patcher, stored, readAhead),
                new LocalLocks(home, buffer, inodes, opens, leases));
    }

    /** Commits what is buffered, as far as it can within seconds. */
    @Override
    public void close() {
        buffer.close();
    }
}
