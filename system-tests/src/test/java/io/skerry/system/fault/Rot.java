package io.skerry.system.fault;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;

/** What happens to a file behind a node's back. */
enum Rot {
    FLIPPED_BIT,
    ZEROED_BLOCK,
    TRUNCATED,
    MISSING;

    private static final int BLOCK_BYTES = 4096;

    /** Harms a file in one of these ways, in place, and says how. Zeros at its end are passed over. */
    static String strike(Path file, Random random) throws IOException {
        byte[] content = Files.readAllBytes(file);
        int used = content.length;
        while (used > 0 && content[used - 1] == 0) {
            used--;
        }
        Rot rot = used == 0 ? MISSING : values()[random.nextInt(values().length)];
        int at = random.nextInt(Math.max(1, used));
        try (RandomAccessFile open = new RandomAccessFile(file.toFile(), "rw")) {
            switch (rot) {
                case FLIPPED_BIT -> flipBit(file, at, random);
                case ZEROED_BLOCK -> {
                    int start = at - at % BLOCK_BYTES;
                    open.seek(start);
                    open.write(new byte[Math.min(BLOCK_BYTES, content.length - start)]);
                }
                case TRUNCATED -> open.setLength(at);
                case MISSING -> Files.delete(file);
            }
        }
        return rot + " " + file + " at " + at + " of " + content.length;
    }

    static void flipBit(Path file, int at, Random random) throws IOException {
        try (RandomAccessFile open = new RandomAccessFile(file.toFile(), "rw")) {
            open.seek(at);
            int sound = open.read();
            open.seek(at);
            open.write(sound ^ (1 << random.nextInt(Byte.SIZE)));
        }
    }
}
