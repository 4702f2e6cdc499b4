package io.skerry.cli;

import io.skerry.api.Credentials;
import io.skerry.cli.s3.S3Client;
import io.skerry.cli.s3.Signer;
import io.skerry.client.ClientOptions;
import java.net.URI;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How to reach another S3 store. Nothing is looked for: the endpoint must be named, and the key be in variables. */
final class S3Flags {
    static final String KEYS = "The other store's key is in SKERRY_S3_ACCESS_KEY and SKERRY_S3_SECRET_KEY, or else in "
            + "AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY";

    @Option(names = "--s3-endpoint", paramLabel = "URL", description = "The other S3 store, such as https://minio.example:9000.")
    @Nullable
    String endpoint;

    @Option(names = "--s3-region", paramLabel = "REGION", description = "Its region. Default: AWS_REGION, or us-east-1.")
    @Nullable
    String region;

    @Option(names = "--s3-trust", paramLabel = "FILE", description = "Trust the certificates in this PEM file for it.")
    @Nullable
    Path trust;

    S3Client open(Environment environment) {
        return new S3Client(uri(), signer(environment), tls());
    }

    private URI uri() {
        if (endpoint == null) {
            throw new Failure(Exit.USAGE, "Say where the other store is, with --s3-endpoint URL");
        }
        try {
            return S3Client.endpoint(endpoint);
        } catch (IllegalArgumentException e) {
            throw new Failure(Exit.USAGE, e.getMessage() + " (--s3-endpoint)");
        }
    }

    private Signer signer(Environment environment) {
        boolean hasOwn = environment.get("SKERRY_S3_ACCESS_KEY") != null
                || environment.get("SKERRY_S3_SECRET_KEY") != null;
        String accessKey = environment.get(hasOwn ? "SKERRY_S3_ACCESS_KEY" : "AWS_ACCESS_KEY_ID");
        String secretKey = environment.get(hasOwn ? "SKERRY_S3_SECRET_KEY" : "AWS_SECRET_ACCESS_KEY");
        String token = environment.get(hasOwn ? "SKERRY_S3_SESSION_TOKEN" : "AWS_SESSION_TOKEN");
        if (accessKey == null || secretKey == null) {
            throw new Failure(Exit.USAGE, KEYS + ": set both of a pair");
        }
        String scope = Stream.of(region, environment.get("AWS_REGION"), environment.get("AWS_DEFAULT_REGION"))
                .filter(Objects::nonNull).findFirst().orElse("us-east-1");
        if (!scope.matches("[\\w.-]+") || !(accessKey + Objects.toString(token, "")).matches("[!-~]+")) {
            throw new Failure(Exit.USAGE,
                    "The other store's region, access key or session token has a character that none can have");
        }
        return new Signer(new Credentials(accessKey, secretKey), token, scope);
    }

    /** Null for the system's authorities. */
    private @Nullable SSLContext tls() {
        try {
            return trust == null ? null : ClientOptions.DEFAULT.withTrustFile(trust).tls();
        } catch (IllegalArgumentException e) {
            throw new Failure(Exit.USAGE, e.getMessage() + " (--s3-trust)");
        }
    }
}
