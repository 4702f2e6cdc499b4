package io.skerry.cli;

import io.skerry.cli.log.LogFormat;
import io.skerry.cli.log.Logs;
import io.skerry.client.Endpoint;
import io.skerry.server.blob.Durability;
import io.skerry.server.endpoint.Certified;
import io.skerry.server.node.DeviceConfig;
import io.skerry.server.node.NodeConfig;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The settings of {@code skerry server}. */
final class ServerOptions {
    private static final Duration SHORTEST_LEASE = Duration.ofSeconds(5);
    private static final Duration LONGEST_LEASE = Duration.ofHours(1);

    @Option(names = "--data", paramLabel = "DIR", description = "Where metadata is stored, and data too unless there is a --device. Default: ./data.")
    Path data = Path.of("data");

    @Option(names = "--device", paramLabel = "CLASS=DIR", split = ",", description = "A folder for data, one for each disk. CLASS is fast or bulk.")
    List<DeviceConfig> devices = new ArrayList<>();

    @Option(names = "--join", paramLabel = "HOST:RPC_PORT", description = "Join the cluster of this node, instead of founding one.")
    @Nullable
    Endpoint join;

    @Option(names = "--bind", paramLabel = "ADDRESS", description = "Where to listen. Default: 127.0.0.1.")
    InetAddress bind = InetAddress.ofLiteral("127.0.0.1");

    @Option(names = "--advertise", paramLabel = "HOST", description = "How others reach this node. Default: the bound address, or the host's name.")
    @Nullable
    String advertise;

    @Option(names = "--zone", paramLabel = "Z", description = "The node's failure zone.")
    @Nullable
    String zone;

    @Option(names = "--s3-port", paramLabel = "PORT", converter = Port.class, description = "S3. Default: 9000. For any port, 0 picks a free one.")
    int s3Port = 9000;

    @Option(names = "--admin-port", paramLabel = "PORT", converter = Port.class, description = "The console, health and metrics. Default: 9001.")
    int adminPort = 9001;

    @Option(names = "--rpc-port", paramLabel = "PORT", converter = Port.class, description = "The native protocol, which the other commands use. Default: 9002.")
    int rpcPort = 9002;

    @Option(names = "--tls-certificate", paramLabel = "FILE", description = "A PEM certificate chain. S3 and the console then speak only TLS. It is read again when it changes.")
    @Nullable
    Path tlsCertificate;

    @Option(names = "--tls-key", paramLabel = "FILE", description = "Its private key, as PEM without a password.")
    @Nullable
    Path tlsKey;

    @Option(names = "--tls-required", description = "Refuse native clients that come without TLS.")
    boolean tlsRequired;

    @Option(names = "--raft-port", paramLabel = "PORT", converter = Port.class, description = "All traffic between nodes. Default: 9003.")
    int raftPort = 9003;

    @Option(names = "--nfs-port", paramLabel = "PORT", converter = Port.class, description = "MOUNT, NFSv3 and NFSv4. Default: 2049, if it is free.")
    @Nullable
    Integer nfsPort;

    @Option(names = "--nfs-lease", paramLabel = "DURATION", description = "How long a silent NFSv4 client keeps its locks. Default: 1m.")
    Duration nfsLease = Duration.ofMinutes(1);

    @Option(names = "--nfs-portmap", description = "Register with this machine's rpcbind, for showmount and for NFSv3 mounts that name no port.")
    boolean nfsPortmap;

    @Option(names = "--durability", paramLabel = "sync|relaxed", description = "relaxed acknowledges data before its fsync, so a power cut can lose it. Default: sync.")
    Durability durability = Durability.SYNC;

    @Option(names = "--dead-after", paramLabel = "DURATION", description = "How long a node may be down before what it held is rebuilt. Default: 10m.")
    Duration deadAfter = Duration.ofMinutes(10);

    @Option(names = "--s3-domain", paramLabel = "DOMAIN", split = ",", description = "Also serve buckets as BUCKET.DOMAIN.")
    List<String> s3Domains = new ArrayList<>();

    @Option(names = "--behind-tls-proxy", description = "Only a proxy reaches the S3 port. It ends TLS, and adds its client's address to X-Forwarded-For.")
    boolean behindTlsProxy;

    @Option(names = "--cluster-secret-file", paramLabel = "FILE", description = "Read the cluster secret from here, instead of from SKERRY_CLUSTER_SECRET.")
    @Nullable
    Path clusterSecretFile;

    @Option(names = "--log-format", paramLabel = "text|json", description = "For all logs. Default: text.")
    LogFormat logFormat = LogFormat.TEXT;

    @Option(names = "--log-level", paramLabel = "warn|info|debug", description = "Default: warn.")
    Logs.Detail logLevel = Logs.Detail.WARN;

    @Option(names = "--access-log", paramLabel = "FILE", description = "Add a line for each S3 and native request.")
    @Nullable
    Path accessLog;

    @Option(names = "--audit-log", paramLabel = "FILE", description = "Where administrative changes are recorded. Default: audit.log in the data folder.")
    @Nullable
    Path auditLog;

    void configureLogs() {
        try {
            if (auditLog != null) {
                Logs.checkWritable(auditLog);
            }
        } catch (IOException e) {
            throw new Failure(Exit.FAILED, "Cannot write to " + auditLog + " (--audit-log): " + Failure.reasonOf(e));
        }
        try {
            Logs.configure(logFormat, logLevel, accessLog, auditLog != null ? auditLog : data.resolve("audit.log"));
        } catch (IOException e) {
            throw new Failure(Exit.FAILED, "Cannot write to " + accessLog + " (--access-log): " + Failure.reasonOf(e));
        }
    }

    /** All of the node's settings but those that need a running server: its address and its meters. */
    NodeConfig nodeConfig(Environment environment) {
        if (data.toString().isEmpty()) {
            throw new Failure(Exit.USAGE, "--data is empty");
        }
        if (advertise != null && !advertise.matches("[\\w.-]+|(\\p{XDigit}*:){2}[\\p{XDigit}:.]*")) {
            throw new Failure(Exit.USAGE, "--advertise takes a host without a port, not '" + advertise + "'");
        }
        if (zone != null && !zone.matches("[\\w./:-]{1,64}")) {
            throw new Failure(Exit.USAGE, "--zone takes up to 64 letters, digits and _./:- such as rack-2");
        }
        if (nfsLease.compareTo(SHORTEST_LEASE) < 0 || nfsLease.compareTo(LONGEST_LEASE) > 0) {
            throw new Failure(Exit.USAGE,
                    "--nfs-lease takes " + SHORTEST_LEASE.toSeconds() + "s to " + LONGEST_LEASE.toHours() + "h");
        }
        s3Domains.stream().filter(domain -> !domain.matches("[\\w-]+(\\.[\\w-]+)*")).findAny().ifPresent(domain -> {
            throw new Failure(Exit.USAGE, "--s3-domain takes a name like s3.example.com, not '" + domain + "'");
        });
        NodeConfig config = NodeConfig.of(data.toAbsolutePath()).withDurability(durability)
                .withClusterSecret(clusterSecret(environment))
                .withRootKey(environment.key())
                .withDevices(devices).withDeadAfter(deadAfter)
                .withPeerListener(new InetSocketAddress(bind, raftPort), advertisedHost());
        if (join != null) {
            requireReachableFrom(join);
            config = config.withJoin(join.host(), join.port());
        }
        return zone == null ? config : config.withZone(zone);
    }

    @Nullable
    Certified tls() {
        if (tlsCertificate == null && tlsKey == null) {
            if (tlsRequired) {
                throw new Failure(Exit.USAGE, "--tls-required needs --tls-certificate and --tls-key");
            }
            return null;
        }
        if (tlsCertificate == null || tlsKey == null) {
            throw new Failure(Exit.USAGE, "Give both --tls-certificate and --tls-key, or neither");
        }
        try {
            return Certified.read(tlsCertificate, tlsKey);
        } catch (IOException e) {
            throw new Failure(Exit.FAILED, "Cannot use --tls-certificate and --tls-key: " + Failure.reasonOf(e));
        }
    }

    /** How URLs of the S3 and admin ports start. */
    String scheme() {
        return tlsCertificate == null ? "http://" : "https://";
    }

    /** The host by which programs on this machine reach the node. */
    String localHost() {
        return (bind.isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : bind).getHostAddress();
    }

    String advertisedHost() {
        if (advertise != null) {
            return advertise;
        }
        try {
            return bind.isAnyLocalAddress() ? InetAddress.getLocalHost().getHostName() : localHost();
        } catch (UnknownHostException _) {
            return localHost();
        }
    }

    /** Otherwise the cluster would gain a member that no other machine can call. */
    private void requireReachableFrom(Endpoint seed) {
        if (!resolvesTo(seed.host(), address -> !address.isLoopbackAddress() && !address.isAnyLocalAddress())) {
            return;
        }
        if (bind.isLoopbackAddress()) {
            throw new Failure(Exit.USAGE, "The cluster at " + seed + " could not reach a node that listens on "
                    + bind.getHostAddress() + ": give --bind an address that it can reach, or 0.0.0.0");
        }
        if (advertise != null && resolvesTo(advertise, InetAddress::isLoopbackAddress)) {
            throw new Failure(Exit.USAGE, "The cluster at " + seed + " could not reach this node as " + advertise
                    + ": give --advertise a host that it can reach");
        }
    }

    /** A name that is not known may be that of a node which is down, and that must not stop a restart. */
    private static boolean resolvesTo(String host, Predicate<InetAddress> kind) {
        try {
            return Stream.of(InetAddress.getAllByName(host)).allMatch(kind);
        } catch (UnknownHostException _) {
            return false;
        }
    }

    private @Nullable String clusterSecret(Environment environment) {
        String variable = environment.get(Environment.CLUSTER_SECRET);
        if (clusterSecretFile == null) {
            return variable;
        }
        if (variable != null) {
            throw new Failure(Exit.USAGE, "Give " + Environment.CLUSTER_SECRET + " or --cluster-secret-file, not both");
        }
        return SecretFile.read(clusterSecretFile);
    }
}
