package io.skerry.sdk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.skerry.api.BucketInfo;
import io.skerry.api.BucketSettings;
import io.skerry.api.Credentials;
import io.skerry.api.Store;
import io.skerry.api.StoreException;
import io.skerry.api.file.Lease;
import io.skerry.api.file.Leases;
import io.skerry.client.ClientOptions;
import io.skerry.client.Endpoint;
import io.skerry.client.SkerryClient;
import io.skerry.client.cache.CacheOptions;
import io.skerry.client.cache.ClientCache;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * A connection to a cluster. Make one for a program, share it between all threads, and close it at the end.
 *
 * <pre>{@code
 * try (Skerry skerry = Skerry.connect()) {
 *     Bucket photos = skerry.bucket("photos");
 *     photos.put("2026/cat.jpg", Path.of("cat.jpg"));
 *     byte[] header = photos.get("2026/cat.jpg", 0, 1024);
 * }
 * }</pre>
 */
public final class Skerry implements AutoCloseable {
    private static final Duration LEASE_TERM = Duration.ofSeconds(60);

    private final Store store;
    private final Leases leases;
    private final String clusterId;
    private final int parallelism;
    /** Null if the store is the caller's. */
    private final @Nullable Runnable disconnect;
    private final Threads threads = new Threads();
    private final AtomicBoolean closed = new AtomicBoolean();
    private final Map<String, Bucket> buckets = new ConcurrentHashMap<>();
    private final ReentrantLock leasing = new ReentrantLock();
    private @Nullable Lease lease;

    private Skerry(Store store, Leases leases, String clusterId, int parallelism, @Nullable Runnable disconnect) {
        this.store = store;
        this.leases = leases;
        this.clusterId = clusterId;
        this.parallelism = parallelism;
        this.disconnect = disconnect;
    }

    /** Connects as the {@code SKERRY_*} variables say. See {@link Builder#connect}. */
    public static Skerry connect() {
        return builder().connect();
    }

    /** {@return a builder, which takes what it is not told from the {@code SKERRY_*} variables} */
    public static Builder builder() {
        return new Builder(System.getenv());
    }

    /** Names a bucket. It asks the cluster nothing, so a missing bucket shows at the first call. */
    public Bucket bucket(String name) {
        return buckets.computeIfAbsent(name, unknown -> new Bucket(this, name));
    }

    /** Makes a bucket with the default settings. */
    public Bucket createBucket(String name) {
        return createBucket(name, BucketSettings.DEFAULT);
    }

    /**
     * Makes a bucket.
     *
     * @param name 3 to 63 lower-case letters, digits, dots and hyphens
     * @throws ConflictException if it exists
     */
    public Bucket createBucket(String name, BucketSettings settings) {
        try {
            store().buckets().create(name, settings);
        } catch (StoreException e) {
            throw SkerryException.of(SkerryFileSystemProvider.SCHEME + "://" + name, e);
        }
        return bucket(name);
    }

    /**
     * Deletes a bucket.
     *
     * @throws ConflictException if it is not empty
     */
    public void deleteBucket(String name) {
        try {
            store().buckets().delete(name);
        } catch (StoreException e) {
            throw SkerryException.of(SkerryFileSystemProvider.SCHEME + "://" + name, e);
        }
    }

    /** {@return all buckets, by name} */
    public List<BucketInfo> listBuckets() {
        try {
            return store().buckets().list();
        } catch (StoreException e) {
            throw SkerryException.of("Listing the buckets", e);
        }
    }

    /**
     * The layer beneath, for what {@link Bucket} leaves out, such as ACLs, extended attributes and administration. It
     * fails with {@link StoreException}.
     *
     * @throws IllegalStateException if this client is closed, as every other call then does
     */
    public Store store() {
        if (closed.get()) {
            throw new IllegalStateException("The client is closed");
        }
        return store;
    }

    /** Disconnects. First wait for futures and close channels: what is still under way fails. */
    @Override
    public void close() {
        if (closed.getAndSet(true)) {
            return;
        }
        threads.close();
        if (disconnect != null) {
            disconnect.run(); // which ends the lease too, without waiting long for a cluster that has gone
            return;
        }
        leasing.lock();
        try {
            if (lease != null) {
                lease.end();
            }
        } catch (StoreException unreachable) {
            // The lease then runs out by itself.
        } finally {
            leasing.unlock();
        }
    }

    boolean isClosed() {
        return closed.get();
    }

    String clusterId() {
        return clusterId;
    }

    int parallelism() {
        return parallelism;
    }

    Threads threads() {
        return threads;
    }

    /** What open files are held under. It begins with the first of them, so a client of objects alone has none. */
    Lease lease() {
        leasing.lock();
        try {
            if (lease == null || !lease.isHeld()) {
                UUID name = UUID.randomUUID();
                lease = leases.begin(new SecureRandom().nextLong() | 1, name.toString().getBytes(UTF_8), 0, LEASE_TERM,
                        earlier -> false);
            }
            return lease;
        } finally {
            leasing.unlock();
        }
    }

    /** The settings of a client. For one thread at a time. */
    public static final class Builder {
        private static final String ENDPOINT = "SKERRY_ENDPOINT";
        private static final String ACCESS_KEY = "SKERRY_ACCESS_KEY";
        private static final String SECRET_KEY = "SKERRY_SECRET_KEY";
        private static final String TLS = "SKERRY_TLS";
        private static final String TLS_TRUST = "SKERRY_TLS_TRUST";
        private static final int MOST_PARALLELISM = 64;

        private final Map<String, String> variables;
        private @Nullable List<Endpoint> endpoints;
        private @Nullable Credentials key;
        private @Nullable CacheOptions cache;
        private ClientOptions options = ClientOptions.DEFAULT;
        private int parallelism = 4;

        Builder(Map<String, String> variables) {
            this.variables = variables;
        }

        /**
         * The nodes to try first, each as {@code HOST:RPC_PORT}. The others are learnt from any one of them. By default
         * they are those of {@code SKERRY_ENDPOINT}, which commas separate.
         */
        public Builder endpoints(String... hostsAndPorts) {
            if (hostsAndPorts.length == 0) {
                throw new IllegalArgumentException("A client needs at least one endpoint");
            }
            endpoints = parse(hostsAndPorts);
            return this;
        }

        /** The key to act as. By default it is {@code SKERRY_ACCESS_KEY} and {@code SKERRY_SECRET_KEY}. */
        public Builder key(String accessKey, String secretKey) {
            key = new Credentials(requireNonNull(accessKey), requireNonNull(secretKey));
            return this;
        }

        /**
         * Uses TLS, and trusts the authorities that this Java runtime does, as {@code SKERRY_TLS=1} would. The protocol
         * encrypts and authenticates its traffic without TLS too.
         */
        public Builder tls() {
            options = options.withTls();
            return this;
        }

        /** Uses TLS, and trusts the certificates of a PEM file alone, as {@code SKERRY_TLS_TRUST=FILE} would. */
        public Builder tls(Path trusted) {
            options = options.withTrustFile(trusted);
            return this;
        }

        /** Uses TLS with a context of the caller's. */
        public Builder tls(SSLContext context) {
            options = options.withTls(requireNonNull(context));
            return this;
        }

        /** How long a call goes on trying after its first failure. By default it is a minute. */
        public Builder patience(Duration time) {
            options = options.withPatience(time);
            return this;
        }

        /** Keeps what is read in a cache, which never serves old bytes as new. By default there is none. */
        public Builder cache(CacheOptions tiers) {
            cache = requireNonNull(tiers);
            return this;
        }

        /** How many parts or ranges of one large transfer move at once, from 1 to 64. By default it is 4. */
        public Builder parallelism(int streams) {
            if (streams < 1 || streams > MOST_PARALLELISM) {
                throw new IllegalArgumentException("The parallelism is from 1 to " + MOST_PARALLELISM);
            }
            parallelism = streams;
            return this;
        }

        /**
         * Connects, and proves the key.
         *
         * @throws IllegalStateException if a setting is missing, or its variable is malformed
         * @throws UnavailableException if no endpoint answers
         * @throws DeniedException if the key is wrong
         */
        public Skerry connect() {
            List<Endpoint> targets = endpoints == null ? endpointsOfVariable() : endpoints;
            Credentials caller = key == null
                    ? new Credentials(required(ACCESS_KEY, "key"), required(SECRET_KEY, "key"))
                    : key;
            SkerryClient client = new SkerryClient(targets, caller,
                    options.tls() == null ? withTlsOfVariables() : options);
            try {
                String clusterId = client.clusterId();
                if (cache == null) {
                    return new Skerry(client, client.leases(), clusterId, parallelism, client::close);
                }
                ClientCache opened = ClientCache.open(cache, caller.secretKey());
                return new Skerry(opened.over(client, clusterId), client.leases(), clusterId, parallelism, () -> {
                    try (client) {
                        opened.close();
                    }
                });
            } catch (RuntimeException e) {
                client.close();
                throw e instanceof StoreException refused ? SkerryException.of("Connecting", refused) : e;
            }
        }

        /**
         * Works on a store that the caller has opened and will close, such as a node's in the same process. Of this
         * builder's settings only the parallelism applies.
         */
        public Skerry over(Store store, Leases leases, String clusterId) {
            return new Skerry(store, leases, clusterId, parallelism, null);
        }

        private List<Endpoint> endpointsOfVariable() {
            try {
                return parse(required(ENDPOINT, "endpoints").split(",", -1));
            } catch (IllegalArgumentException e) {
                throw new IllegalStateException(ENDPOINT + ": " + e.getMessage(), e);
            }
        }

        private ClientOptions withTlsOfVariables() {
            String trusted = variables.getOrDefault(TLS_TRUST, "");
            if (!trusted.isEmpty()) {
                try {
                    return options.withTrustFile(Path.of(trusted));
                } catch (IllegalArgumentException e) {
                    throw new IllegalStateException(TLS_TRUST + ": " + e.getMessage(), e);
                }
            }
            return switch (variables.getOrDefault(TLS, "").toLowerCase(Locale.ROOT)) {
                case "true", "1" -> options.withTls();
                case "false", "0", "" -> options;
                default -> throw new IllegalStateException(TLS + " is not true, false, 1 or 0");
            };
        }

        private String required(String variable, String method) {
            String value = variables.getOrDefault(variable, "");
            if (value.isEmpty()) {
                throw new IllegalStateException("Set " + variable + ", or call Skerry.builder()." + method + "(...)");
            }
            return value;
        }

        private static List<Endpoint> parse(String[] hostsAndPorts) {
            return Stream.of(hostsAndPorts).map(String::strip).map(Endpoint::parse).toList();
        }
    }
}
