package io.skerry.system.fuzz;

import io.skerry.api.BodyOptions;
import io.skerry.api.BucketSettings;
import io.skerry.api.Expected;
import io.skerry.api.ObjectMetadata;
import io.skerry.api.Precondition;
import io.skerry.api.Refusal;
import io.skerry.api.Store;
import io.skerry.api.StoreException;
import io.skerry.api.UploadRef;
import io.skerry.api.Writer;
import io.skerry.server.blob.DeviceOptions;
import io.skerry.server.blob.Durability;
import io.skerry.server.node.Node;
import io.skerry.server.node.NodeConfig;
import io.skerry.server.node.StartException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A real node for the parts that go on from a parser into the store, where a value that should have been refused does
 * its harm. Inputs wear out what they act on, so it is renewed: the bucket often, and the node now and then.
 */
public final class Stage implements Closeable {
    /** Every bucket starts with this object, with {@code d/big}, which is not inline, and an upload of {@code u}. */
    public static final String KEY = "k";
    private static final int INPUTS_OF_A_BUCKET = 100;
    private static final int INPUTS_OF_A_NODE = 100 * INPUTS_OF_A_BUCKET;
    /** Nothing is wrong with this node, so these mean that a call has failed or the node has. */
    private static final Set<Refusal> FAULTS = EnumSet.of(Refusal.UNAVAILABLE, Refusal.DAMAGED);

    private final Path data;
    private Node node;
    private String bucket;
    private UploadRef upload;
    private long inputs;

    public Stage(Path data) {
        this.data = data;
    }

    /** Call this before each input. Returns whether there is a new bucket. */
    public boolean advance() throws IOException, StartException {
        if (inputs % INPUTS_OF_A_NODE == 0) {
            close();

            node = Node.start(NodeConfig.of(data).withDevice(new DeviceOptions(Durability.SYNC, 8 << 20, 0)));
        }
        if (inputs++ % INPUTS_OF_A_BUCKET != 0) {
            return false;
        }
        Store store = node.root();
        bucket = store.buckets().create("bucket-" + inputs, BucketSettings.DEFAULT).name();
        put(store.objects().put(bucket, KEY, ObjectMetadata.EMPTY, Precondition.NONE, body(10)), 10);
        put(store.objects().put(bucket, "d/big", ObjectMetadata.EMPTY, Precondition.NONE, body(5000)), 5000);
        upload = new UploadRef(bucket, "u", store.uploads().create(bucket, "u", ObjectMetadata.EMPTY, null).id());
        put(store.uploads().putPart(upload, 1, body(10)), 10);
        return true;
    }

    /** Has the next input start with a new bucket. */
    public void renewBucket() {
        inputs = Math.ceilDiv(inputs, INPUTS_OF_A_BUCKET) * INPUTS_OF_A_BUCKET;
    }

    public Node node() {
        return node;
    }

    public String bucket() {
        return bucket;
    }

    public UploadRef upload() {
        return upload;
    }

    public static void checkIsRefusal(StoreException e) {
        if (FAULTS.contains(e.refusal())) {
            throw new AssertionError(e.refusal() + ": " + e.getMessage(), e);
        }
    }

    @Override
    public void close() throws IOException {
        if (node != null) {
            node.close();
            try (Stream<Path> files = Files.walk(data)) {
                for (Path file : files.toList().reversed()) {
                    Files.delete(file);
                }
            }
        }
    }

    private static BodyOptions body(int size) {
        return new BodyOptions(size, true, null);
    }

    private static void put(Writer<?> writer, int size) {
        try (writer) {
            writer.write(ByteBuffer.allocate(size));
            writer.commit(Expected.NOTHING);
        }
    }
}
