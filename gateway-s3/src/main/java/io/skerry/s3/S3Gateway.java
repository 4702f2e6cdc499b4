package io.skerry.s3;

import io.micrometer.core.instrument.MeterRegistry;
import io.netty.handler.ssl.SslContext;
import io.skerry.api.gateway.Keyring;
import io.skerry.s3.auth.Authenticator;
import io.skerry.s3.http.HttpLimits;
import io.skerry.s3.http.HttpServer;
import io.skerry.s3.operation.Site;
import io.skerry.s3.protocol.Addressing;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.InstantSource;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An S3 endpoint over HTTP or HTTPS. */
public final class S3Gateway implements AutoCloseable {
    private final HttpServer server;

    private S3Gateway(HttpServer server) {
        this.server = server;
    }

    /**
     * Starts listening.
     *
     * @param address with port 0, any free port
     * @param tls asked for each connection, on an event loop; null for plain HTTP
     * @param domains the names under which {@code BUCKET.name} addresses a bucket; {@code localhost} always is one
     * @param behindTlsProxy whether only a proxy reaches the address, which ends TLS and adds to X-Forwarded-For
     * @throws java.net.BindException if the port is in use
     */
    public static S3Gateway start(InetSocketAddress address, @Nullable Supplier<SslContext> tls, Keyring keyring,
            List<String> domains, boolean behindTlsProxy, MeterRegistry metrics) throws IOException {
        S3Metrics meters = new S3Metrics(metrics);
        Addressing addressing = new Addressing(domains);
        InstantSource clock = InstantSource.system();
        Site site = new Site(keyring, new Authenticator(keyring, addressing, clock), clock, tls != null,
                behindTlsProxy);
        S3Handler handler = new S3Handler(addressing, site, meters);
        HttpServer server = new HttpServer(address, tls, handler, HttpLimits.DEFAULT);
        meters.watch(server);
        return new S3Gateway(server);
    }

    public InetSocketAddress address() {
        return server.address();
    }

    /** Serves on, but answers with {@code Connection: close}, so that clients have moved on by {@link #close}. */
    public void endKeepAlive() {
        server.endKeepAlive();
    }

    /** Stops accepting, gives running requests ten seconds to finish, and then closes their connections. */
    @Override
    public void close() {
        server.close();
    }
}
