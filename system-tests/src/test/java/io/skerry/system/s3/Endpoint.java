package io.skerry.system.s3;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.skerry.api.BucketSettings;
import io.skerry.api.Credentials;
import io.skerry.s3.S3Gateway;
import io.skerry.server.node.Node;
import io.skerry.server.node.NodeConfig;
import io.skerry.server.node.StartException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.presigner.S3Presigner;

/** A node and its S3 gateway in this JVM, and clients for them. */
final class Endpoint implements AutoCloseable {
    final Node node;
    final Probe probe = new Probe();
    final MeterRegistry metrics = new SimpleMeterRegistry();
    private final S3Gateway gateway;
    private final AtomicInteger buckets = new AtomicInteger();

    Endpoint(Path data) throws IOException, StartException {
        node = Node.start(NodeConfig.of(data));
        gateway = S3Gateway.start(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), null,
                probe.around(node.keyring()), List.of("s3.test"), false, metrics);
    }

    String newBucket() {
        return node.root().buckets().create("bucket-" + buckets.incrementAndGet(), BucketSettings.DEFAULT).name();
    }

    /** The AWS SDK with nothing set but where to go and who to be. */
    S3Client sdk(Credentials key) {
        return S3Client.builder().endpointOverride(uri()).region(Region.EU_WEST_1).credentialsProvider(provider(key))
                .build();
    }

    S3Client sdk(AwsSessionCredentials key) {
        return S3Client.builder().endpointOverride(uri()).region(Region.EU_WEST_1)
                .credentialsProvider(StaticCredentialsProvider.create(key)).build();
    }

    S3Presigner presigner(AwsSessionCredentials key) {
        return S3Presigner.builder().endpointOverride(uri()).region(Region.US_EAST_1)
                .credentialsProvider(StaticCredentialsProvider.create(key)).build();
    }

    S3Presigner presigner() {
        return S3Presigner.builder().endpointOverride(uri()).region(Region.US_EAST_1)
                .credentialsProvider(provider(node.rootCredentials())).build();
    }

    RawClient raw() throws IOException {
        return raw(node.rootCredentials());
    }

    RawClient raw(Credentials key) throws IOException {
        return new RawClient(gateway.address(), key);
    }

    URI uri() {
        return URI.create("http://127.0.0.1:" + gateway.address().getPort());
    }

    private static StaticCredentialsProvider provider(Credentials key) {
        return StaticCredentialsProvider.create(AwsBasicCredentials.create(key.accessKey(), key.secretKey()));
    }

    @Override
    public void close() {
        gateway.close();
        node.close();
    }
}
