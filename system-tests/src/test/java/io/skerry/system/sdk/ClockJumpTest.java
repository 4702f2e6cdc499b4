package io.skerry.system.sdk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.skerry.api.BucketSettings;
import io.skerry.api.ListQuery;
import io.skerry.api.ObjectMetadata;
import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.client.Endpoint;
import io.skerry.client.SkerryClient;
import io.skerry.server.endpoint.EndpointLoop;
import io.skerry.server.endpoint.NativeEndpoint;
import io.skerry.server.namespace.Receipts;
import io.skerry.server.namespace.Request;
import io.skerry.server.node.Node;
import io.skerry.server.node.NodeConfig;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Requests are dated by a node's clock, and a bucket forgets them by it. */
class ClockJumpTest {
    private static final String BUCKET = "dated";

    private final EndpointLoop loop = new EndpointLoop();
    private volatile Duration offset = Duration.ofHours(9);
    private Node node;
    private NativeEndpoint endpoint;
    private SkerryClient client;

    @BeforeEach
    void start(@TempDir Path data) throws Exception {
        endpoint = NativeEndpoint.start(loop, new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), null,
                () -> node);
        node = Node.start(NodeConfig.of(data).withClock(() -> Instant.now().plus(offset)));
        node.root().buckets().create(BUCKET, BucketSettings.DEFAULT);
        client = connect();
        change(client);
    }

    @AfterEach
    void stop() {
        client.close();
        endpoint.close();
        node.close();
        loop.close();
    }

    @Test
    void aChangeIsMadeJustAfterTheClockWasSetBack() {
        offset = Duration.ZERO;
        change(client);
        assertThat(uploads()).isEqualTo(2);
    }

    @Test
    void changesGoOnAfterAClockThatWasAheadHasForgottenARecall() throws InterruptedException {
        node.bucket(BUCKET).recall(new Request(node.millis(), 1, 1));
        offset = offset.plus(Receipts.RETENTION.multipliedBy(2));
        while (node.bucket(BUCKET).liveRow().hasReceipts()) { // the test's timeout ends a wait that would not
            Thread.sleep(20);
        }
        offset = Duration.ZERO;

        try (SkerryClient newcomer = connect()) {
            change(newcomer);
        }
        assertThatThrownBy(() -> change(client)).as("the change from which an older client learns")
                .isInstanceOfSatisfying(StoreException.class,
                        e -> assertThat(e.refusal()).isEqualTo(Refusal.UNAVAILABLE));
        change(client);
        assertThat(uploads()).isEqualTo(3);
    }

    private SkerryClient connect() {
        return new SkerryClient(List.of(new Endpoint("127.0.0.1", endpoint.address().getPort())),
                node.rootCredentials());
    }

    private static void change(SkerryClient through) {
        through.uploads().create(BUCKET, "key", ObjectMetadata.EMPTY, null);
    }

    private int uploads() {
        return node.root().uploads().list(BUCKET, ListQuery.ALL, "").entries().size();
    }
}
