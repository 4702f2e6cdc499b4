package io.skerry.client.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import java.security.SecureRandom;

/** The four messages that open a connection: hello, challenge, proof and welcome. They are not encrypted. */
public final class Handshake {
    private static final int MAGIC = 0x534B5259; // "SKRY"
    private static final int NONCE_BYTES = 32;
    private static final int PROOF_BYTES = 32;
    private static final int ACCESS_KEY_BYTES = 256;
    private static final SecureRandom RANDOM = new SecureRandom();

    private Handshake() {}

    public static byte[] hello(String accessKey) {
        if (accessKey.getBytes(UTF_8).length > ACCESS_KEY_BYTES) {
            throw new StoreException(Refusal.DENIED, "An access key has at most " + ACCESS_KEY_BYTES + " bytes");
        }
        return preamble().writeRaw(nonce()).writeText(accessKey).toBytes();
    }

    /** Returns the access key. Throws a {@link StoreException} for the client if it does not speak this version. */
    public static String readHello(byte[] hello) {
        In in = new In(hello, hello.length);
        checkVersions(readPreamble(in), Protocol.VERSION);
        in.readRaw(NONCE_BYTES);
        // A later client offers its newer versions after the key, and speaks the one that the challenge names.
        return in.readText();
    }

    public static byte[] challenge() {
        return answer(nonce());
    }

    /** Throws the node's refusal, if that is what it sent. */
    public static void readChallenge(byte[] challenge) {
        readAnswer(challenge, NONCE_BYTES);
    }

    public static byte[] welcome(byte[] nodeProof) {
        return answer(nodeProof);
    }

    /** Returns the node's proof, or throws its refusal. */
    public static byte[] readWelcome(byte[] welcome) {
        return readAnswer(welcome, PROOF_BYTES);
    }

    /** What the node sends in place of a challenge or a welcome. */
    public static byte[] refusal(StoreException refusal) {
        return preamble().writeBoolean(true).write(Refusals.CODEC, refusal).toBytes();
    }

    private static byte[] answer(byte[] content) {
        return preamble().writeBoolean(false).writeRaw(content).toBytes();
    }

    private static byte[] readAnswer(byte[] answer, int contentBytes) {
        In in = new In(answer, answer.length);
        checkVersions(Protocol.VERSION, readPreamble(in));
        if (in.readBoolean()) {
            throw Refusals.CODEC.readAll(in);
        }
        byte[] content = in.readRaw(contentBytes);
        in.end();
        return content;
    }

    private static Out preamble() {
        return new Out().writeInt(MAGIC).writeByte(Protocol.VERSION);
    }

    private static int readPreamble(In in) {
        if (in.remaining() <= Integer.BYTES || in.readInt() != MAGIC) {
            throw new WireException("the greeting is of another protocol");
        }
        return in.readUnsignedByte();
    }

    private static void checkVersions(int client, int node) {
        if (client != node) {
            throw new StoreException(Refusal.INVALID_REQUEST, "The client speaks native protocol version " + client
                    + " and the node version " + node + ": upgrade the " + (client < node ? "client" : "node"));
        }
    }

    private static byte[] nonce() {
        byte[] nonce = new byte[NONCE_BYTES];
        RANDOM.nextBytes(nonce);
        return nonce;
    }
}
