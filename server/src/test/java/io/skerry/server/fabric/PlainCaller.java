package io.skerry.server.fabric;

import io.skerry.server.codec.Id;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Arrays;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;

/** A caller whose frames follow docs/fabric.md alone, and which can also break its rules. */
final class PlainCaller implements AutoCloseable {
    final Id node = Id.random();
    private final Socket socket;

    /** @param signer the authority of its certificate, or null for none */
    PlainCaller(Nodes nodes, Fabric listener, byte[] signer) throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        if (signer != null) {
            KeyPair keys = Authority.newKeys();
            Instant now = Instant.now();
            store.setKeyEntry("own", keys.getPrivate(), new char[0],
                    new Certificate[]{Certificates.issue(new Certificates.Holder(nodes.cluster, 0, node),
                            keys.getPublic(), now.minusSeconds(3600), now.plusSeconds(3600),
                            Authority.read(signer).getPrivate())});
        }
        KeyManagerFactory own = KeyManagerFactory.getInstance("SunX509");
        own.init(store, new char[0]);
        SSLContext tls = SSLContext.getInstance("TLSv1.3");
        tls.init(own.getKeyManagers(), new TrustManager[]{new ClusterTrust(nodes.cluster, Nodes.ERA,
                Authority.read(nodes.authority).getPublic(), InstantSource.system())}, null);
        socket = tls.getSocketFactory().createSocket(Nodes.HOST, listener.contact().port());
    }

    static byte[] header(int kind, int service, int parts, long call, int bytes, int headBytes) {
        return ByteBuffer.allocate(20).put((byte) kind).put((byte) service).putShort((short) parts).putLong(call)
                .putInt(bytes).putInt(headBytes).array();
    }

    /** Opens the bulk lane, and returns the answer. */
    byte[] greet(int version, Id claimed, byte... more) throws IOException {
        byte[] head = ByteBuffer.allocate(22 + more.length).put((byte) version).put((byte) 1).put(claimed.toBytes())
                .put(new byte[]{5, 1, 'h', 99}).put(more).array();
        send(header(1, 0, 0, 0, head.length, head.length), head);
        return receive();
    }

    void send(byte[]... pieces) throws IOException {
        for (byte[] piece : pieces) {
            socket.getOutputStream().write(piece);
        }
    }

    /** The next whole frame that is not a beat. */
    byte[] receive() throws IOException {
        DataInputStream in = new DataInputStream(socket.getInputStream());
        ByteBuffer header = ByteBuffer.allocate(20);
        do {
            in.readFully(header.array());
        } while (header.get(0) == 5);
        byte[] frame = Arrays.copyOf(header.array(), 20 + header.getInt(12) + 4 * header.getChar(2));
        in.readFully(frame, 20, frame.length - 20);
        return frame;
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
