package io.skerry.server.crypto;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.skerry.server.codec.FormatException;
import io.skerry.server.codec.Id;
import java.util.Arrays;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;

class KeyTest {
    private static final byte[] SALT = "sixteen byte salt".getBytes(UTF_8);

    private final Key parent = Key.random(1);

    @Test
    void anUnwrappedKeyOpensWhatTheOriginalSealed() {
        Key child = Key.random(-42);
        Key unwrapped = parent.unwrap(parent.wrap(child, "bucket 7"), "bucket 7");

        assertThat(unwrapped.id()).isEqualTo(-42);
        assertThat(unwrapped.unwrapSecret(child.wrapSecret(SALT, ""), "")).isEqualTo(SALT);
        assertThat(unwrapped).hasToString("key -42");
    }

    @Test
    void aWrappedValueOpensOnlyUnderItsKeyContextAndPurpose() {
        byte[] wrapped = parent.wrap(Key.random(2), "");

        assertThatThrownBy(() -> Key.random(1).unwrap(wrapped, "")).isInstanceOf(BadSealException.class);
        assertThatThrownBy(() -> parent.unwrap(wrapped, "other")).isInstanceOf(BadSealException.class);
        assertThatThrownBy(() -> parent.unwrapSecret(wrapped, "")).isInstanceOf(BadSealException.class);
        assertThatThrownBy(() -> Sealer.openInline(parent, wrapped)).isInstanceOf(BadSealException.class);
    }

    @Test
    void everyChangedOrMissingByteIsNoticed() {
        byte[] wrapped = parent.wrapSecret(SALT, "c");
        for (int i = 0; i < wrapped.length; i++) {
            byte[] changed = wrapped.clone();
            changed[i] ^= 1;
            byte[] shortened = Arrays.copyOf(wrapped, i);
            assertThatThrownBy(() -> parent.unwrapSecret(changed, "c")).isInstanceOf(BadSealException.class);
            assertThatThrownBy(() -> parent.unwrapSecret(shortened, "c")).isInstanceOf(BadSealException.class);
        }
    }

    @Test
    void aNewerFormatIsNotTakenForAWrongKey() {
        byte[] wrapped = parent.wrap(Key.random(2), "c");
        wrapped[0] = 2;
        assertThatThrownBy(() -> parent.unwrap(wrapped, "c")).isInstanceOf(FormatException.class)
                .hasMessageContaining("wrapped key has format version 2");
    }

    /** The values were computed from the description of the format, with another language's libraries. */
    @Test
    void readsTheDocumentedFormat() {
        Key key = Key.fromSecret("pässphrase", SALT);
        HexFormat hex = HexFormat.of();
        byte[] plain = new byte[Sealer.FRAME_BYTES];

        assertThat(key.unwrapSecret(
                hex.parseHex("01000102030405060708090a0b0c0d0e0f36b5c853746a072fd9bf4fc12737ac6e7ea4ca03eb"),
                "context")).asString(UTF_8).isEqualTo("hello");
        assertThat(key.chunkId(new byte[32])).hasToString("61feb613dd7b981cc018d04d2987ed84");
        new Sealer(key, new Id(1, 2), Sealer.FRAME_BYTES + 5).open(1,
                hex.parseHex("2e59ee46b8d195da4a00470a85d4bf3645da7a6dec"), plain);
        assertThat(plain).startsWith("hello".getBytes(UTF_8));
    }
}
