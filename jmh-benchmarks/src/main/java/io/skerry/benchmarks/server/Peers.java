package io.skerry.benchmarks.server;

import io.skerry.api.Credentials;
import io.skerry.benchmarks.nfs.NfsExport;
import java.io.IOException;
import java.io.StringReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;

/** Starts other servers through {@code tools/peer} and {@code tools/ganesha}, which have them sync every write. */
public final class Peers {
    private static final int PORTS_A_START = 8;

    public record S3Peer(List<ProcessHandle> processes, List<InetSocketAddress> endpoints, Credentials key) {}

    public record NfsPeer(List<ProcessHandle> processes, NfsExport export) {}

    private final Path tools;
    private int nextPort;

    public Peers(Path tools, int firstPort) {
        this.tools = tools;
        this.nextPort = firstPort;
    }

    public S3Peer startS3(String name, int nodes, Scratch scratch) throws IOException {
        Path folder = scratch.path(name);
        scratch.onClose(() -> Programs.run(tools.resolve("peer"), "stop", folder));
        // Its shell assignments read as properties, whose backslashes quote in the same way.
        Properties printed = new Properties();
        printed.load(new StringReader(Programs.run(tools.resolve("peer"), "start", name, folder, takePorts(), nodes)));
        List<InetSocketAddress> endpoints = Stream.of(printed.getProperty("S3_ENDPOINTS", "").split(",", -1))
                .map(url -> loopback(URI.create(url).getPort())).toList();
        return new S3Peer(processesOf(printed.getProperty("S3_PIDS", "")), endpoints,
                new Credentials(printed.getProperty("S3_ACCESS", ""), printed.getProperty("S3_SECRET", "")));
    }

    public NfsPeer startGanesha(Scratch scratch) throws IOException {
        Path folder = scratch.path("ganesha");
        int port = takePorts();
        scratch.onClose(() -> Programs.run(tools.resolve("ganesha"), "stop", folder));
        Programs.run(tools.resolve("ganesha"), "start", folder, port);
        return new NfsPeer(processesOf(Files.readString(folder.resolve("ganesha.pid")).strip()),
                new NfsExport(loopback(port), loopback(port + 1), "export"));
    }

    static InetSocketAddress loopback(int port) {
        return new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), port);
    }

    /** Garage cannot bind a port that was just in use. */
    private int takePorts() {
        nextPort += PORTS_A_START;
        return nextPort - PORTS_A_START;
    }

    private static List<ProcessHandle> processesOf(String pids) {
        return Stream.of(pids.split(",", -1)).map(pid -> ProcessHandle.of(Long.parseLong(pid)).orElseThrow()).toList();
    }
}
