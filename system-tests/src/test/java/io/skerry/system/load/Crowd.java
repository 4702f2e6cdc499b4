package io.skerry.system.load;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.List;

/** Connections that each say one thing and then stay until the node closes them. They cost one thread together. */
final class Crowd implements AutoCloseable {
    private static final int HOSTS = 40;

    private final Selector selector = Selector.open();
    private final ByteBuffer answer = ByteBuffer.allocate(4096);
    private int opened;
    private int slowDowns;

    Crowd() throws IOException {}

    /** They come from many hosts, and take turns among the things to say. */
    void add(InetSocketAddress server, int connections, List<byte[]> sayings) throws IOException {
        for (int each = 0; each < connections; each++) {
            SocketChannel channel = SocketChannel.open(StandardProtocolFamily.INET);
            try {
                channel.setOption(StandardSocketOptions.SO_LINGER, 0); // leaves no port in TIME_WAIT
                channel.bind(new InetSocketAddress("127.0.1." + (1 + opened++ % HOSTS), 0)).connect(server);
                channel.configureBlocking(false).register(selector, SelectionKey.OP_READ);
                channel.write(ByteBuffer.wrap(sayings.get(each % sayings.size())));
            } catch (ConnectException e) {
                channel.close();
                throw e;
            } catch (IOException _) {
                channel.close(); // as the node has done already
            }
            if (each % 64 == 0) {
                open();
            }
        }
    }

    /** Takes the answers that have come, and says how many connections the node has not closed. */
    int open() throws IOException {
        while (selector.selectNow(this::read) > 0) {
            Thread.onSpinWait();
        }
        return selector.keys().size();
    }

    int opened() {
        return opened;
    }

    int slowDowns() {
        return slowDowns;
    }

    @Override
    public void close() throws IOException {
        for (SelectionKey key : selector.keys()) {
            key.channel().close();
        }
        selector.close();
    }

    private void read(SelectionKey key) {
        try {
            if (((SocketChannel) key.channel()).read(answer.clear()) >= 0) {
                slowDowns += new String(answer.array(), 0, answer.position(), ISO_8859_1).contains("SlowDown") ? 1 : 0;
                return;
            }
        } catch (IOException _) {
            // reset by the node
        }
        try {
            key.channel().close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
