package io.skerry.benchmarks;

import io.skerry.api.BodyOptions;
import io.skerry.api.BucketSettings;
import io.skerry.api.Expected;
import io.skerry.api.ObjectInfo;
import io.skerry.api.ObjectMetadata;
import io.skerry.api.ObjectReader;
import io.skerry.api.ObjectStore;
import io.skerry.api.Precondition;
import io.skerry.api.Writer;
import io.skerry.server.node.Node;
import io.skerry.server.node.NodeConfig;
import io.skerry.server.node.StartException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Threads;
import org.openjdk.jmh.annotations.Warmup;

/** Durable, encrypted puts and gets through a node in this process, sixteen at a time. */
@State(Scope.Benchmark)
@Threads(16)
@Warmup(iterations = 6, time = 1)
public class StoreBenchmark extends Defaults {
    private static final String BUCKET = "benchmark";
    private static final int STORED = 256;

    @Param({"1024", "65536"})
    public int size;

    private final AtomicLong count = new AtomicLong();
    private byte[] body;
    private Path folder;
    private Node node;
    private ObjectStore objects;

    @Setup
    public void start() throws IOException, StartException {
        body = noise(size);
        folder = newFolder();
        node = Node.start(NodeConfig.of(folder));
        node.root().buckets().create(BUCKET, BucketSettings.DEFAULT);
        objects = node.root().objects();
        while (count.get() < STORED) {
            put();
        }
    }

    @TearDown
    public void stop() throws IOException {
        node.close();
        delete(folder);
    }

    @Benchmark
    public ObjectInfo put() {
        try (Writer<ObjectInfo> writer = objects.put(BUCKET, "key" + count.getAndIncrement(), ObjectMetadata.EMPTY,
                Precondition.NONE, new BodyOptions(size, true, null))) {
            writer.write(ByteBuffer.wrap(body));
            return writer.commit(Expected.NOTHING);
        }
    }

    @Benchmark
    public void get() throws IOException {
        try (ObjectReader reader = objects.open(BUCKET, "key" + ThreadLocalRandom.current().nextInt(STORED))) {
            reader.transferTo(0, size, OutputStream.nullOutputStream());
        }
    }
}
