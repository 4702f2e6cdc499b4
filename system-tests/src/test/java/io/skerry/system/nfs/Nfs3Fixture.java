package io.skerry.system.nfs;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** One node for a class, and for each test a bucket that root has mounted. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class Nfs3Fixture {
    private final List<RpcClient> connections = new ArrayList<>();
    private Path data;

    NfsNode server;
    String bucket;
    Nfs3Client nfs;
    byte[] root;

    @BeforeAll
    void startNode(@TempDir Path folder) throws Exception {
        data = folder;
        server = new NfsNode(data, Duration.ofSeconds(60));
    }

    @BeforeEach
    void mount() throws IOException {
        bucket = server.newExport();
        nfs = connect("127.0.0.1", 0);
        root = nfs.mount("/" + bucket);
    }

    @AfterEach
    void disconnect() throws IOException {
        while (!connections.isEmpty()) {
            connections.removeLast().close();
        }
    }

    @AfterAll
    void stopNode() {
        server.close();
    }

    void restart() throws Exception {
        stopNode();
        startNode(data);
        nfs = connect("127.0.0.1", 0);
    }

    Nfs3Client connect(String fromHost, int fromPort) throws IOException {
        connections
                .add(new RpcClient(server.address(), new InetSocketAddress(InetAddress.ofLiteral(fromHost), fromPort)));
        return new Nfs3Client(connections.getLast());
    }
}
