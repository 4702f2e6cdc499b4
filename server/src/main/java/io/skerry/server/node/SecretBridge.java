package io.skerry.server.node;

import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import io.skerry.server.codec.Id;
import io.skerry.server.crypto.BadSealException;
import io.skerry.server.crypto.Key;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;

/**
 * The file that lets a node start with either the old or the new cluster secret while one replaces the other. It holds
 * each wrapped under the other, so it tells nothing to someone who has neither.
 */
final class SecretBridge {
    private static final CheckedFile FORM = new CheckedFile("SKERRYRT", 1, "rotation file");
    private static final String CONTEXT = "cluster secrets";

    private SecretBridge() {}

    static byte[] encode(Collection<String> secrets) {
        byte[] salt = Id.random().toBytes();
        byte[] all = new Encoder().texts(secrets).toBytes();
        return FORM.encode(new Encoder().bytes(salt).list(secrets,
                (secret, out) -> out.bytes(Key.fromSecret(secret, salt).wrapSecret(all, CONTEXT))));
    }

    static void check(byte[] bridge, Path file) {
        FORM.decode(bridge, file);
    }

    /** All of the secrets if this is one of them, and otherwise none. */
    static List<String> cross(byte[] bridge, Path file, String secret) {
        Decoder in = FORM.decode(bridge, file);
        Key key = Key.fromSecret(secret, in.bytes());
        for (byte[] wrapped : in.list(Decoder::bytes)) {
            try {
                return new Decoder(key.unwrapSecret(wrapped, CONTEXT)).list(Decoder::text);
            } catch (BadSealException _) {
                // It is another secret's.
            }
        }
        return List.of();
    }
}
