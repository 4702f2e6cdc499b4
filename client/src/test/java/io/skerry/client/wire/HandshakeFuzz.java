package io.skerry.client.wire;

import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/** What a client reads from a node before it trusts it, and sealed frames, for which the fuzzer has no key. */
public final class HandshakeFuzz {
    private static final byte[] KEY = new byte[32];
    private static final byte[] PAYLOAD = {1, 2, 3};
    private static final long CALL = 7;
    private static final List<Consumer<byte[]>> READINGS = List.of(Handshake::readHello, Handshake::readChallenge,
            Handshake::readWelcome, HandshakeFuzz::open);

    public List<byte[]> seeds() {
        byte[] frame = new byte[PAYLOAD.length + Sealing.OVERHEAD_BYTES];
        new Sealing(KEY, KEY).seal(Frame.Kind.DATA, CALL, PAYLOAD, 0, PAYLOAD.length, frame, 0);
        return List.of(Handshake.hello("key"), Handshake.challenge(), Handshake.welcome(KEY),
                Handshake.refusal(new StoreException(Refusal.DENIED, "No")),
                Arrays.copyOfRange(frame, Integer.BYTES, frame.length));
    }

    public boolean accepts(byte[] input) {
        boolean accepted = false;
        for (Consumer<byte[]> reading : READINGS) {
            try {
                reading.accept(input);
                accepted = true;
            } catch (WireException | StoreException e) {
                accepted |= e instanceof StoreException;
            }
        }
        return accepted;
    }

    private static void open(byte[] sealed) {
        try (Frame frame = new Sealing(KEY, KEY).open(sealed, 0, sealed.length)) {
            assertThat(frame.kind()).isEqualTo(Frame.Kind.DATA);
            assertThat(frame.call()).isEqualTo(CALL);
            assertThat(Arrays.copyOf(frame.bytes(), frame.length())).isEqualTo(PAYLOAD);
        }
    }
}
