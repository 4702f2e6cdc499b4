package io.skerry.server.endpoint;

import io.netty.handler.timeout.WriteTimeoutHandler;
import io.skerry.api.Keyring;
import io.skerry.client.wire.Framing;
import java.io.IOException;
import java.net.InetSocketAddress;

/** Serves the native protocol, which docs/native-protocol.md describes. */
public final class NativeEndpoint implements AutoCloseable {
    private static final int CONNECTIONS = 1024;
    private static final int UNREAD_REPLY_SECONDS = 30;

    private final Workers workers = new Workers("native-call", 256);
    private final Listener listener;

    private NativeEndpoint(EndpointLoop loop, InetSocketAddress address, Keyring keyring, Doorman doorman)
            throws IOException {
        JoiningKey joiningKey = new JoiningKey();
        listener = new Listener(loop, address, CONNECTIONS, pipeline -> pipeline.addLast(
                new WriteTimeoutHandler(UNREAD_REPLY_SECONDS), new Framing(),
                new Greeter(keyring, doorman, joiningKey, workers)));
    }

    public static NativeEndpoint start(EndpointLoop loop, InetSocketAddress address, Keyring keyring, Doorman doorman)
            throws IOException {
        return new NativeEndpoint(loop, address, keyring, doorman);
    }

    public InetSocketAddress address() {
        return listener.address();
    }

    /** Refuses new calls, lets those under way finish for some seconds, and ends every connection. */
    @Override
    public void close() {
        listener.stopAccepting();
        workers.drain();
        listener.close();
    }
}
