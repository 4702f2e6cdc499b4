package io.skerry.cli.importing;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.skerry.api.UploadRef;
import io.skerry.api.internal.Digests;
import io.skerry.cli.s3.Listed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;

/**
 * Notes which uploads an import has begun, in a small file for each, so that the next run can go on with one and never
 * takes another client's for its own. Losing a note only costs time, so a folder that cannot be used is no failure.
 */
public record Unfinished(Path folder) {
    /** {@code isCurrent} says whether the upload's parts are of the source as it is now. */
    record Note(UploadRef upload, boolean isCurrent) {}

    Optional<Note> find(String bucket, Listed source) {
        try {
            List<String> lines = Files.readAllLines(file(bucket, source.key()));
            return lines.size() != 2
                    ? Optional.empty()
                    : Optional.of(new Note(new UploadRef(bucket, source.key(), lines.getFirst()),
                            lines.getLast().equals(stateOf(source))));
        } catch (IOException _) {
            return Optional.empty();
        }
    }

    void add(UploadRef upload, Listed source) {
        try {
            Files.createDirectories(folder);
            Files.write(file(upload.bucket(), upload.key()), List.of(upload.id(), stateOf(source)));
        } catch (IOException _) {
            // The next run starts this object again.
        }
    }

    void remove(UploadRef upload) {
        try {
            Files.deleteIfExists(file(upload.bucket(), upload.key()));
        } catch (IOException _) {
            // The next run finds that the upload is gone.
        }
    }

    private Path file(String bucket, String key) {
        return folder.resolve(hash(bucket + "/" + key));
    }

    private static String stateOf(Listed source) {
        return hash(source + " " + source.etag() + " " + source.size() + " " + source.modified());
    }

    private static String hash(String text) {
        return HexFormat.of().formatHex(Digests.sha256().digest(text.getBytes(UTF_8)));
    }
}
