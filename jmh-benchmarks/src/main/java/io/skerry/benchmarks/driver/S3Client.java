package io.skerry.benchmarks.driver;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.skerry.api.Credentials;
import io.skerry.benchmarks.load.Client;
import io.skerry.benchmarks.load.Payload;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;

/** Path-style HTTP/1.1 on one connection that stays open. */
final class S3Client implements Client {
    private static final int PIECE_BYTES = 256 << 10;
    private static final int HEAD_BYTES = 4096;
    private static final int QUOTED_BYTES = 400;
    private static final String LENGTH = "content-length:";
    private static final Payload NOTHING = new Payload(0, 0);

    private final SocketChannel socket;
    private final S3Signer signer;
    private final String bucket;
    /** Holds the request, and then the unread part of the response. */
    private final ByteBuffer buffer = ByteBuffer.allocateDirect(HEAD_BYTES + PIECE_BYTES);
    private final byte[] line = new byte[HEAD_BYTES];

    S3Client(InetSocketAddress endpoint, Credentials key, String bucket) throws IOException {
        this.socket = SocketChannel.open(endpoint).setOption(StandardSocketOptions.TCP_NODELAY, true);
        this.signer = new S3Signer(endpoint.getHostString() + ":" + endpoint.getPort(), key);
        this.bucket = "/" + bucket;
    }

    void createBucket() throws IOException {
        put(bucket, NOTHING);
    }

    @Override
    public void put(Payload payload) throws IOException {
        put(bucket + "/" + payload.name(), payload);
    }

    @Override
    public void get(Payload payload) throws IOException {
        send("GET", bucket + "/" + payload.name(), NOTHING);
        payload.checkSize(readHead());
        for (int offset = 0; offset < payload.size();) {
            int length = available();
            payload.check(offset, length, buffer);
            offset += length;
        }
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }

    private void put(String path, Payload payload) throws IOException {
        send("PUT", path, payload);
        for (long left = readHead(); left > 0; left--) {
            readByte();
        }
    }

    /** The head goes out with the first piece of the body. */
    private void send(String method, String path, Payload body) throws IOException {
        buffer.clear().put(signer.head(method, path, body.size()));
        int offset = 0;
        do {
            int length = Math.min(PIECE_BYTES, body.size() - offset);
            body.fill(offset, length, buffer);
            offset += length;
            buffer.flip();
            while (buffer.hasRemaining()) {
                socket.write(buffer);
            }
            buffer.clear();
        } while (offset < body.size());
        buffer.limit(0);
    }

    /** Returns the length of the body. */
    private long readHead() throws IOException {
        String status = readLine();
        long length = -1;
        for (String header = readLine(); !header.isEmpty(); header = readLine()) {
            if (header.regionMatches(true, 0, LENGTH, 0, LENGTH.length())) {
                length = Long.parseLong(header.substring(LENGTH.length()).strip());
            }
        }
        if (!status.startsWith("HTTP/1.1 200")) {
            int quoted = length == 0 ? 0 : Math.min(QUOTED_BYTES, available());
            throw new IOException(status + " " + UTF_8.decode(buffer.slice(buffer.position(), quoted)));
        }
        if (length < 0) {
            throw new IOException("The response has no Content-Length");
        }
        return length;
    }

    private String readLine() throws IOException {
        for (int length = 0; length < line.length; length++) {
            line[length] = readByte();
            if (line[length] == '\n') {
                return new String(line, 0, Math.max(0, length - 1), ISO_8859_1);
            }
        }
        throw new IOException("A line of the response has over " + line.length + " bytes");
    }

    private byte readByte() throws IOException {
        available();
        return buffer.get();
    }

    /** Waits until the buffer holds something. */
    private int available() throws IOException {
        if (!buffer.hasRemaining()) {
            if (socket.read(buffer.clear()) < 0) {
                throw new EOFException("The server closed the connection");
            }
            buffer.flip();
        }
        return buffer.remaining();
    }
}
