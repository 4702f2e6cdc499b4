package io.skerry.cli.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.skerry.api.internal.Digests;
import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Id;
import io.skerry.server.crypto.BadSealException;
import io.skerry.server.crypto.Key;
import io.skerry.server.crypto.Sealer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;

/** One cluster's files in a repository. Each is sealed under a key that depends on its name. Safe for any thread. */
final class Vault {
    static final String PACKS = "packs";
    static final String ROWS = "rows";
    /** Each may be a pack, which is held in memory whole. */
    static final int FILES_AT_ONCE = 4;
    private static final int FORMAT = 1;
    private static final int HEADER_BYTES = 1 + Id.BYTES + Integer.BYTES;

    private final Repository repository;
    private final Key key;

    Vault(Repository repository, byte[] repositoryKey) {
        this.repository = repository;
        this.key = Key.of(0, repositoryKey);
    }

    /** Names content in a way that tells nothing to someone without the key. */
    Id idOf(byte[] content) {
        return key.chunkId(Digests.sha256().digest(content));
    }

    /** Returns the bytes written. */
    int put(String folder, Id id, byte[] content) {
        String name = folder + "/" + id;
        byte[] sealed = seal(name, content);
        try {
            repository.put(name, sealed);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return sealed.length;
    }

    byte[] get(String folder, Id id) {
        String name = folder + "/" + id;
        try {
            return open(name, repository.get(name).orElseThrow(() -> new BackupException(name + " is missing")));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    byte[] seal(String name, byte[] content) {
        Id fresh = Id.random();
        Sealer sealer = sealerOf(name, fresh, content.length);
        ByteBuffer out = ByteBuffer.allocate(HEADER_BYTES + Sealer.sealedLength(content.length)).put((byte) FORMAT)
                .put(fresh.toBytes()).putInt(content.length);
        byte[] frame = new byte[Sealer.SEALED_FRAME_BYTES];
        for (int at = 0; at < content.length; at += Sealer.FRAME_BYTES) {
            int length = Math.min(Sealer.FRAME_BYTES, content.length - at);
            System.arraycopy(content, at, frame, 0, length);
            sealer.seal(at / Sealer.FRAME_BYTES, frame);
            out.put(frame, 0, length + Sealer.TAG_BYTES);
        }
        return out.array();
    }

    /** No file is empty, so every header is authenticated by a frame. */
    byte[] open(String name, byte[] sealed) {
        if (sealed.length < HEADER_BYTES) {
            throw new BackupException(name + " is cut short");
        }
        Id fresh = new Decoder(sealed, 1).id();
        ByteBuffer in = ByteBuffer.wrap(sealed).position(1 + Id.BYTES);
        int length = in.getInt();
        long expected = length + (long) Math.ceilDiv(length, Sealer.FRAME_BYTES) * Sealer.TAG_BYTES;
        if (sealed[0] != FORMAT || length <= 0 || expected != in.remaining()) {
            throw new BackupException(name + (expected > in.remaining() ? " is cut short" : " is damaged"));
        }
        Sealer sealer = sealerOf(name, fresh, length);
        ByteBuffer content = ByteBuffer.allocate(length);
        byte[] frame = new byte[Sealer.SEALED_FRAME_BYTES];
        byte[] plain = new byte[Sealer.FRAME_BYTES];
        try {
            for (int number = 0; in.hasRemaining(); number++) {
                in.get(frame, 0, Math.min(frame.length, in.remaining()));
                content.put(plain, 0, sealer.open(number, frame, plain));
            }
        } catch (BadSealException _) {
            throw new BackupException(name + " is damaged");
        }
        return content.array();
    }

    private Sealer sealerOf(String name, Id fresh, int length) {
        return new Sealer(key.combinedWith(name.getBytes(UTF_8), 0), fresh, length);
    }
}
