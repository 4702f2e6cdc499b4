package io.skerry.server.endpoint;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import io.netty.handler.ssl.OptionalSslHandler;
import io.netty.handler.timeout.ReadTimeoutHandler;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Serves the native protocol, which docs/native-protocol.md describes. */
public final class NativeEndpoint implements AutoCloseable {
    private static final int CONNECTIONS = 1024;
    private static final int RUNNING_CALLS = 512;
    private static final int SILENT_SECONDS = 150;

    private final Workers workers = new Workers("native-call", RUNNING_CALLS);
    private final Holders holders = new Holders();
    private final Listener listener;

    private NativeEndpoint(EndpointLoop loop, InetSocketAddress address, @Nullable Certified tls, boolean requiresTls,
            MeterRegistry metrics, Supplier<Host> host) throws IOException {
        JoiningKey joiningKey = new JoiningKey();
        Switchboard shared = new Switchboard(host, workers, new Budgets(), new Operations(holders),
                new NativeMetrics(metrics));
        try {
            listener = new Listener(loop, address, CONNECTIONS, pipeline -> {
                pipeline.addLast(new ReadTimeoutHandler(SILENT_SECONDS));
                if (tls != null) {
                    pipeline.addLast(new OptionalSslHandler(tls.context()));
                }
                pipeline.addLast(new Framing(), new Greeter(shared, joiningKey, requiresTls));
            });
        } catch (IOException e) {
            holders.close();
            throw e;
        }
    }

    /**
     * Starts to listen.
     *
     * @param tls with a certificate, clients may also come by TLS
     * @param requiresTls refuses clients that do not. A joining node never does: it proves the cluster secret instead.
     * @param host refuses with UNAVAILABLE until the node has started
     */
    public static NativeEndpoint start(EndpointLoop loop, InetSocketAddress address, @Nullable Certified tls,
            boolean requiresTls, MeterRegistry metrics, Supplier<Host> host) throws IOException {
        return new NativeEndpoint(loop, address, tls, requiresTls, metrics, host);
    }

    /** Starts to listen for any client, and keeps no metrics. */
    public static NativeEndpoint start(EndpointLoop loop, InetSocketAddress address, @Nullable Certified tls,
            Supplier<Host> host) throws IOException {
        return start(loop, address, tls, false, new CompositeMeterRegistry(), host);
    }

    public InetSocketAddress address() {
        return listener.address();
    }

    /** Refuses new calls, lets those under way finish for some seconds, and ends every connection. */
    @Override
    public void close() {
        holders.close();
        listener.stopAccepting();
        workers.drain();
        listener.close();
    }
}
