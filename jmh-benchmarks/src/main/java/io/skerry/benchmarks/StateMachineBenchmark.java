package io.skerry.benchmarks;

import io.skerry.api.ObjectMetadata;
import io.skerry.api.Precondition;
import io.skerry.server.codec.Id;
import io.skerry.server.kv.Changes;
import io.skerry.server.kv.Database;
import io.skerry.server.namespace.Blob;
import io.skerry.server.namespace.Content;
import io.skerry.server.namespace.Description;
import io.skerry.server.namespace.Draft;
import io.skerry.server.namespace.Reference;
import io.skerry.server.namespace.ShardCommand;
import io.skerry.server.namespace.ShardMachine;
import io.skerry.server.namespace.Slice;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Commands that put one-chunk objects, applied to RocksDB in batches as a shard would, without a log. */
@State(Scope.Thread)
public class StateMachineBenchmark extends Defaults {
    private static final int BATCH = 16;
    private static final int SIZE = 64 * 1024;
    private static final long BUCKET = 1;
    private static final long GENERATION = 1;
    private static final Description DESCRIPTION = new Description("0".repeat(32), null, ObjectMetadata.EMPTY);

    private final ShardMachine machine = new ShardMachine();
    private final List<Blob.Placement> pieces = List.of(new Blob.Placement(1, 0, 1, 0, false));
    private Path folder;
    private Database database;
    private long count;

    @Setup
    public void open() throws IOException {
        folder = newFolder();
        database = Database.open(folder);
        Changes changes = new Changes(database);
        machine.apply(BUCKET, new ShardCommand.OpenBucket(GENERATION, 0, 0).encode(0), changes);
        database.write(changes::writeTo);
    }

    @TearDown
    public void close() throws IOException {
        database.close();
        delete(folder);
    }

    @Benchmark
    @OperationsPerInvocation(BATCH)
    public void putObject() {
        Changes changes = new Changes(database);
        for (int i = 0; i < BATCH; i++) {
            Slice slice = new Slice(Id.random(), 0, SIZE);
            Draft draft = new Draft(SIZE, new Content.Single(slice),
                    List.of(new Reference(slice, new Blob(slice.chunk(), 1, SIZE, 1, pieces), GENERATION)));
            String key = "folder/" + ++count;
            machine.apply(BUCKET, new ShardCommand.PutObject(key, DESCRIPTION, draft, Precondition.NONE).encode(count),
                    changes);
        }
        database.write(changes::writeTo);
    }
}
