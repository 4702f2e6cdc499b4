package io.skerry.cli;

import io.skerry.api.Credentials;
import io.skerry.client.Endpoint;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How to reach a node on this machine. Its text is an AWS credentials file, so S3 tools can read it as it is.
 *
 * @param endpoint where the node speaks the native protocol
 * @param rootKey the root key, if the node generated it
 */
record Profile(String clusterId, Endpoint endpoint, @Nullable Credentials rootKey) {
    static final String NAME = "skerry";
    static final String REGION = "us-east-1";

    static Optional<Profile> parse(String text) {
        Map<String, String> values = new HashMap<>();
        text.lines().map(line -> line.split("=", 2)).filter(pair -> pair.length == 2)
                .forEach(pair -> values.put(pair[0].strip(), pair[1].strip()));
        String accessKey = values.get("aws_access_key_id");
        String secretKey = values.get("aws_secret_access_key");
        Credentials key = accessKey == null || secretKey == null ? null : new Credentials(accessKey, secretKey);
        try {
            return Optional.of(new Profile(values.getOrDefault("skerry_cluster", ""),
                    Endpoint.parse(values.getOrDefault("skerry_endpoint", "")), key));
        } catch (IllegalArgumentException _) {
            return Optional.empty();
        }
    }

    String format(Path data) {
        String text = """
                # Written at each start of the Skerry node in %s
                [%s]
                skerry_cluster = %s
                skerry_endpoint = %s
                region = %s
                """.formatted(Text.oneLine(data.toString()), NAME, clusterId, endpoint, REGION);
        return rootKey == null ? text : text + """
                aws_access_key_id = %s
                aws_secret_access_key = %s
                """.formatted(rootKey.accessKey(), rootKey.secretKey());
    }

    /** Whether the other endpoint is this node's, perhaps by another name. */
    boolean isAt(Endpoint other) {
        try {
            return other.port() == endpoint.port() && List.of(InetAddress.getAllByName(other.host()))
                    .contains(InetAddress.getByName(endpoint.host()));
        } catch (UnknownHostException _) {
            return false;
        }
    }
}
