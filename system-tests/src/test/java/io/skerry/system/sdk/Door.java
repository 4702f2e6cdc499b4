package io.skerry.system.sdk;

import io.skerry.api.Credentials;
import io.skerry.api.Store;
import io.skerry.api.gateway.Caller;
import io.skerry.api.gateway.Keyring;
import io.skerry.client.Endpoint;
import io.skerry.client.SkerryClient;
import io.skerry.server.endpoint.EndpointLoop;
import io.skerry.server.endpoint.Host;
import io.skerry.server.endpoint.NativeEndpoint;
import io.skerry.system.contract.LocalCluster;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Optional;

/** Another native endpoint of a cluster's first node, whose calls on the host and the store a test can stand in for. */
final class Door implements AutoCloseable {
    private final EndpointLoop loop = new EndpointLoop();
    private final NativeEndpoint endpoint;
    private final Credentials key;

    Door(LocalCluster cluster, Intercepted.Interceptor interceptor) throws IOException {
        Store store = Intercepted.of(Store.class, cluster.root(0), interceptor);
        Keyring keyring = Intercepted.of(Keyring.class, cluster.node(0).keyring(),
                (_, find) -> ((Optional<?>) find.call()).map(Caller.class::cast)
                        .map(caller -> new Caller(caller.credentials(), caller.tenant(), _ -> store)));
        Host host = Intercepted.of(Host.class, cluster.node(0), (call, proceed) -> call.equals("Host.keyring")
                ? keyring
                : interceptor.around(call, proceed));
        endpoint = NativeEndpoint.start(loop, new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), null,
                () -> host);
        key = cluster.node(0).rootCredentials();
    }

    Endpoint address() {
        return new Endpoint("127.0.0.1", endpoint.address().getPort());
    }

    SkerryClient client() {
        return new SkerryClient(List.of(address()), key);
    }

    @Override
    public void close() {
        endpoint.close();
        loop.close();
    }
}
