package io.skerry.system.s3;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.skerry.api.BodyOptions;
import io.skerry.api.Expected;
import io.skerry.api.ObjectInfo;
import io.skerry.api.ObjectMetadata;
import io.skerry.api.ObjectReader;
import io.skerry.api.Precondition;
import io.skerry.api.Writer;
import io.skerry.api.file.Export;
import io.skerry.api.file.Subnet;
import io.skerry.client.ClientOptions;
import io.skerry.client.SkerryClient;
import io.skerry.nfs.NfsGateway;
import io.skerry.server.endpoint.EndpointLoop;
import io.skerry.server.endpoint.NativeEndpoint;
import io.skerry.system.nfs.NfsFiles;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/**
 * Upper bounds on the heap that a node allocates for an operation on 64 KiB. They hold without the optimizing compiler,
 * and one more copy of the body breaks each.
 */
class AllocationGatesTest {
    private static final long KIB = 1024;
    private static final byte[] BODY = "x".repeat(64 << 10).getBytes(UTF_8);
    private static final int MOST_ROUNDS = 500;
    private static final int CALLS = 16;
    private static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0);
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    private static Endpoint endpoint;
    private static String bucket;

    @BeforeAll
    static void start(@TempDir Path data) throws Exception {
        endpoint = new Endpoint(data);
        bucket = endpoint.newBucket();
    }

    @AfterAll
    static void stop() {
        endpoint.close();
    }

    @Test
    void s3() throws Throwable {
        String text = new String(BODY, UTF_8);
        try (RawClient client = endpoint.raw()) {
            assertAllocates("PUT", 64,
                    () -> assertThat(client.call("PUT /" + bucket + "/s3", text).status()).isEqualTo(200));
            assertAllocates("GET", 24,
                    () -> assertThat(client.call("GET /" + bucket + "/s3", "").body()).isEqualTo(text));
        }
    }

    @Test
    void nfs() throws Throwable {
        endpoint.node.root().admin().addExport(new Export(bucket, Subnet.parse("127.0.0.0/8"), false, false, true));
        try (NfsGateway gateway = NfsGateway.start(ANY_PORT, endpoint.node.fileHost(), Duration.ofSeconds(90),
                new SimpleMeterRegistry()); NfsFiles files = new NfsFiles(gateway.address(), bucket)) {
            assertAllocates("CREATE and WRITE", 128, () -> files.write("nfs", BODY));
            assertAllocates("LOOKUP and READ", 16, () -> assertThat(files.read("nfs")).isEqualTo(BODY));
        }
    }

    /** The client's own threads count too. */
    @Test
    void nativeProtocol() throws Throwable {
        try (EndpointLoop loop = new EndpointLoop();
                NativeEndpoint door = NativeEndpoint.start(loop, ANY_PORT, null, () -> endpoint.node);
                SkerryClient client = new SkerryClient(
                        List.of(new io.skerry.client.Endpoint("127.0.0.1", door.address().getPort())),
                        endpoint.node.rootCredentials(), ClientOptions.DEFAULT)) {
            assertAllocates("put", 80, () -> {
                try (Writer<ObjectInfo> writer = client.objects().put(bucket, "native", ObjectMetadata.EMPTY,
                        Precondition.NONE, new BodyOptions(BODY.length, false, null))) {
                    writer.write(ByteBuffer.wrap(BODY));
                    writer.commit(Expected.NOTHING);
                }
            });
            assertAllocates("get", 24, () -> {
                try (ObjectReader reader = client.objects().open(bucket, "native")) {
                    reader.transferTo(0, BODY.length, OutputStream.nullOutputStream());
                }
            });
        }
    }

    /** Leaves out this thread, which is the client. It goes on until a round is warm, and free of upkeep. */
    private static void assertAllocates(String operation, int mostKib, Executable call) throws Throwable {
        long least = Long.MAX_VALUE;
        for (int round = 0; round < MOST_ROUNDS && least > mostKib * KIB; round++) {
            long before = allocatedByOthers();
            for (int count = 0; count < CALLS; count++) {
                call.execute();
            }
            least = Math.min(least, (allocatedByOthers() - before) / CALLS);
        }
        assertThat(least).as("bytes allocated for " + operation).isBetween(1L, mostKib * KIB);
    }

    private static long allocatedByOthers() {
        return THREADS.getTotalThreadAllocatedBytes() - THREADS.getCurrentThreadAllocatedBytes();
    }
}
