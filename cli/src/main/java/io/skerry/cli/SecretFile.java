package io.skerry.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** Reads a cluster secret from a file, by the same rules for every command that takes one. */
final class SecretFile {
    private static final int MOST_BYTES = 4096;

    private SecretFile() {}

    /** Without the white space around it. */
    static String read(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MOST_BYTES + 1);
            String text = new String(bytes, UTF_8);
            // Decoding replaces bytes that are not UTF-8, which would silently weaken a binary secret.
            if (text.isBlank() || bytes.length > MOST_BYTES || !Arrays.equals(bytes, text.getBytes(UTF_8))) {
                throw new IOException("It must hold 1 to " + MOST_BYTES + " bytes of UTF-8 text");
            }
            return text.strip();
        } catch (IOException e) {
            throw new Failure(Exit.FAILED, "Cannot read the cluster secret from " + file + ": " + Failure.reasonOf(e));
        }
    }
}
