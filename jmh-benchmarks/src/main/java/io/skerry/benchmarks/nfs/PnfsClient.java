package io.skerry.benchmarks.nfs;

import io.skerry.benchmarks.driver.FileClient;
import io.skerry.benchmarks.load.Payload;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * NFSv4.1 with flex files layouts. A put is OPEN with LAYOUTGET, a WRITE at the data server, LAYOUTCOMMIT, and
 * LAYOUTRETURN with CLOSE. It never falls back on the metadata server: a refused layout is an error.
 */
public final class PnfsClient implements FileClient<Layout> {
    private static final int DEVICE_BYTES = 1024;
    /** A universal address: the host, and then the two bytes of the port. */
    private static final Pattern ADDRESS = Pattern.compile("(.+)\\.(\\d+)\\.(\\d+)");

    private final Session session;
    private final int owner;
    private final int fileBytes;
    private final Compounds compounds;
    private final Map<ByteBuffer, Rpc> dataServers = new HashMap<>();

    /** Takes the size of the largest file. */
    public PnfsClient(Session session, int worker, int fileBytes) throws IOException {
        this.session = session;
        this.owner = worker;
        this.fileBytes = fileBytes;
        this.compounds = session.connect(0);
    }

    @Override
    public void put(Payload payload) throws IOException {
        Layout layout = open(payload, true);
        contentsOf(layout).writeDurably(payload);
        layout.commit(compounds, payload.size());
        release(layout);
    }

    @Override
    public Layout open(Payload payload) throws IOException {
        return open(payload, false);
    }

    @Override
    public void read(Layout layout, Payload payload) throws IOException {
        contentsOf(layout).readAll(payload);
    }

    @Override
    public void release(Layout layout) throws IOException {
        layout.returnAndClose(compounds);
    }

    @Override
    public void close() throws IOException {
        compounds.close();
        for (Rpc dataServer : dataServers.values()) {
            dataServer.close();
        }
    }

    private Layout open(Payload payload, boolean create) throws IOException {
        Open.begin(compounds, session, owner, payload.name(), create);
        Layout.addGet(compounds, create);
        Open open = Open.send(compounds);
        return new Layout(open, compounds.result(Operation.LAYOUTGET));
    }

    private Contents contentsOf(Layout layout) throws IOException {
        ByteBuffer device = ByteBuffer.wrap(layout.deviceId());
        Rpc dataServer = dataServers.get(device);
        if (dataServer == null) {
            dataServer = new Rpc(addressOf(layout.deviceId()), fileBytes);
            dataServers.put(device, dataServer);
        }
        return layout.contentsAt(dataServer);
    }

    private InetSocketAddress addressOf(byte[] deviceId) throws IOException {
        compounds.begin(false);
        compounds.add(Operation.GETDEVICEINFO).putFixed(deviceId).putInt(Layout.FLEX_FILES).putInt(DEVICE_BYTES)
                .putInt(0);
        compounds.send();
        Rpc result = compounds.result(Operation.GETDEVICEINFO);
        result.skip(3 * Integer.BYTES); // the type, the length of the body, and the number of addresses
        result.skip(result.getInt()); // the network of the first
        Matcher address = ADDRESS.matcher(result.getString());
        if (!address.matches()) {
            throw new IOException("A data server has no address of TCP");
        }
        return new InetSocketAddress(InetAddress.ofLiteral(address.group(1)),
                (Integer.parseInt(address.group(2)) << Byte.SIZE) + Integer.parseInt(address.group(3)));
    }
}
