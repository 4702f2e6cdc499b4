package io.skerry.cli.backup;

import io.skerry.cli.s3.S3Client;
import io.skerry.cli.s3.S3Location;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Backups beneath a prefix of a bucket in another S3 store. The bucket must exist. */
public final class S3Repository implements Repository {
    private static final int FILE_BYTES = 64 << 20;

    private final S3Client client;
    private final S3Location location;
    private final String prefix;

    /** Closing the repository closes the client. */
    public S3Repository(S3Client client, S3Location location) {
        this.client = client;
        this.location = location;
        prefix = location.prefix().isEmpty() || location.prefix().endsWith("/")
                ? location.prefix()
                : location.prefix() + "/";
    }

    @Override
    public void put(String name, byte[] content) throws IOException {
        if (content.length > FILE_BYTES) {
            throw new IOException(name + " has over " + FILE_BYTES + " bytes, and could not be read back");
        }
        client.put(location.bucket(), prefix + name, content);
    }

    @Override
    public Optional<byte[]> get(String name) throws IOException {
        return client.get(location.bucket(), prefix + name, FILE_BYTES);
    }

    @Override
    public List<String> list(String folder) throws IOException {
        String start = prefix + folder + "/";
        List<String> names = new ArrayList<>();
        client.list(new S3Location(location.bucket(), start), page -> page.stream()
                .filter(object -> object.key().startsWith(start)).map(object -> object.key().substring(start.length()))
                .filter(name -> !name.isEmpty() && !name.contains("/")).forEach(names::add));
        return names;
    }

    @Override
    public void close() {
        client.close();
    }

    @Override
    public String toString() {
        return location.toString();
    }
}
