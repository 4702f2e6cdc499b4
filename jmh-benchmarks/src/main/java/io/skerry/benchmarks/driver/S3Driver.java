package io.skerry.benchmarks.driver;

import io.skerry.api.Credentials;
import io.skerry.benchmarks.load.Client;
import io.skerry.benchmarks.load.Driver;
import io.skerry.benchmarks.load.Payload;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;

/** Gives each worker a connection, to the endpoints in turn. */
public record S3Driver(List<InetSocketAddress> endpoints, Credentials key, String bucket) implements Driver {
    /** Also writes one object alone, because some stores set a bucket up at its first write. */
    public void createBucket() throws IOException {
        try (S3Client client = new S3Client(endpoints.getFirst(), key, bucket)) {
            client.createBucket();
            client.put(new Payload(-1, 4096));
        }
    }

    @Override
    public Client connect(int worker) throws IOException {
        return new S3Client(endpoints.get(worker % endpoints.size()), key, bucket);
    }
}
