package io.skerry.cli.importing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.temporal.ChronoUnit.SECONDS;

import io.skerry.api.BodyOptions;
import io.skerry.api.Checksum;
import io.skerry.api.ChecksumPlan;
import io.skerry.api.CompletedPart;
import io.skerry.api.Expected;
import io.skerry.api.Limits;
import io.skerry.api.ObjectInfo;
import io.skerry.api.ObjectMetadata;
import io.skerry.api.PartInfo;
import io.skerry.api.PartPage;
import io.skerry.api.Precondition;
import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.api.UploadRef;
import io.skerry.api.WriteOptions;
import io.skerry.api.Writer;
import io.skerry.api.internal.Digests;
import io.skerry.cli.s3.Answer;
import io.skerry.cli.s3.Listed;
import io.skerry.cli.s3.Retry;
import io.skerry.cli.s3.S3Exception;
import io.skerry.cli.transfer.Jobs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Copies one object, and publishes it only if its bytes match what the source says of them. An object that was uploaded
 * in parts is copied in the same parts, which is the only way to check its ETag, and keeps that ETag.
 */
final class ObjectImport {
    static final String WRONG_ETAG = "Its bytes do not match its ETag. If this store's ETags are not MD5s, add --ignore-etags";
    static final String WRONG_CHECKSUM = "Its bytes do not match its checksum";

    /** The user metadata by which a later run knows an object that could not keep its ETag. */
    private static final String SOURCE_ETAG = "imported-etag";
    private static final Pattern MD5_ETAG = Pattern.compile("([0-9a-f]{32})(?:-([1-9][0-9]{0,4}))?");
    private static final long RANGE_BYTES = 64L << 20;

    private final Import run;
    private final Listed object;
    private final String bucket;
    /** What the ETag says, if it has the form of an MD5. */
    private final @Nullable String md5;
    private final int parts;

    ObjectImport(Import run, Listed object, String bucket) {
        this.run = run;
        this.object = object;
        this.bucket = bucket;
        Matcher etag = MD5_ETAG.matcher(object.etag().toLowerCase(Locale.ROOT));
        md5 = etag.matches() ? etag.group(1) : null;
        parts = md5 == null || etag.group(2) == null ? 0 : Integer.parseInt(etag.group(2));
    }

    Outcome run() throws IOException {
        if (isThere()) {
            return Outcome.UNCHANGED;
        }
        boolean isVerified = hasReadableParts()
                ? inItsParts()
                : object.size() > run.options.largestPutBytes() ? inRanges() : streaming(this::whole);
        return isVerified ? Outcome.VERIFIED : Outcome.SIZE_ONLY;
    }

    /** A newer source with the same bytes may have other metadata. */
    private boolean isThere() throws IOException {
        try {
            ObjectInfo held = Retry.of(() -> run.target.objects().head(bucket, object.key()));
            return held.size() == object.size()
                    && (object.etag().equalsIgnoreCase(held.etag())
                            || object.etag().equals(held.metadata().user().get(SOURCE_ETAG)))
                    && !object.modified().truncatedTo(SECONDS).isAfter(held.modified());
        } catch (StoreException e) {
            if (e.refusal() != Refusal.NO_SUCH_KEY) {
                throw e;
            }
            return false;
        }
    }

    /** Some stores cannot read by part, and some give an ETag in this form to say that it is not an MD5. */
    private boolean hasReadableParts() throws IOException {
        if (parts == 0 || !run.options.trustsEtags()) {
            return false;
        }
        try (Answer first = Retry.of(() -> run.source.head(object, 1))) {
            long bytes = first.number("content-length");
            return first.number("x-amz-mp-parts-count") == parts && bytes <= Limits.BODY_BYTES
                    && (parts == 1 || (bytes >= Limits.MIN_PART_BYTES && bytes < object.size()));
        } catch (S3Exception e) {
            if (e.status() != 400 && e.status() != 416 && e.status() != 501) {
                throw e;
            }
            return false;
        }
    }

    private boolean whole() throws IOException {
        try (Answer answer = run.source.get(object, 0)) {
            Expected expected = expectedOfBytes(answer);
            BodyOptions body = new BodyOptions(object.size(), true,
                    expected.checksum() == null ? null : expected.checksum().algorithm());
            WriteOptions write = answer.number("x-amz-tagging-count") > 0 ? tagged(answer) : WriteOptions.NONE;
            try (Writer<ObjectInfo> writer = run.target.objects().put(bucket, object.key(),
                    metadata(answer, expected.md5Hex() != null), write, Precondition.NONE, body)) {
                pour(answer, writer, List.of());
                writer.commit(expected);
            }
            return !expected.equals(Expected.NOTHING);
        }
    }

    private boolean inItsParts() throws IOException {
        try (Answer head = Retry.of(() -> run.source.head(object, 0))) {
            Checksum checksum = head.checksum(parts);
            boolean checksEtag = hasMd5Etag(head);
            SortedMap<Integer, PartInfo> done = new ConcurrentSkipListMap<>();
            UploadRef resumed = resume(done, true);
            UploadRef upload = resumed != null
                    ? resumed
                    : begin(head, checksEtag,
                            checksum == null ? null : new ChecksumPlan(checksum.algorithm(), checksum.parts() == 0));
            copyMissingParts(upload, done);
            MessageDigest ofParts = Digests.md5();
            done.values().forEach(part -> ofParts.update(HexFormat.of().parseHex(part.etag())));
            if (checksEtag && !HexFormat.of().formatHex(ofParts.digest()).equals(md5)) {
                abandon(upload);
                throw new IOException(WRONG_ETAG);
            }
            complete(upload, done.values(), checksum);
            return checksEtag || checksum != null;
        }
    }

    private void copyMissingParts(UploadRef upload, Map<Integer, PartInfo> done) throws IOException {
        Jobs jobs = new Jobs(run.options.parallel());
        try {
            for (int next = 1; next <= parts; next++) {
                int number = next;
                if (!done.containsKey(number)) {
                    jobs.start(() -> done.put(number, copyPart(upload, number)));
                }
            }
            jobs.finish();
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    private PartInfo copyPart(UploadRef upload, int number) {
        try {
            return streaming(() -> {
                try (Answer answer = run.source.get(object, number)) {
                    return store(answer, upload, number, answer.number("content-length"), List.of());
                }
            });
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Too large for one put, and without parts to go by. Its digests run over all its bytes, so it goes in order. */
    private boolean inRanges() throws IOException {
        return streaming(() -> {
            resume(Map.of(), false);
            try (Answer head = run.source.head(object, 0)) {
                Expected expected = expectedOfBytes(head);
                MessageDigest md5Digest = Digests.md5();
                MessageDigest other = expected.checksum() == null ? null : expected.checksum().algorithm().newDigest();
                UploadRef upload = begin(head, false, null);
                List<PartInfo> done = copyRanges(upload,
                        other == null ? List.of(md5Digest) : List.of(md5Digest, other));
                boolean etagFits = expected.md5Hex() == null
                        || expected.md5Hex().equals(HexFormat.of().formatHex(md5Digest.digest()));
                boolean checksumFits = other == null || expected.checksum() == null
                        || expected.checksum().equals(Checksum.of(expected.checksum().algorithm(), other.digest()));
                if (!etagFits || !checksumFits) {
                    abandon(upload);
                    throw new IOException(etagFits ? WRONG_CHECKSUM : WRONG_ETAG);
                }
                complete(upload, done, null);
                return !expected.equals(Expected.NOTHING);
            }
        });
    }

    private List<PartInfo> copyRanges(UploadRef upload, List<MessageDigest> digests) throws IOException {
        long rangeBytes = Math.max(Math.min(RANGE_BYTES, run.options.largestPutBytes()),
                Math.ceilDiv(object.size(), Limits.PARTS));
        List<PartInfo> done = new ArrayList<>();
        for (long offset = 0; offset < object.size(); offset += rangeBytes) {
            long length = Math.min(rangeBytes, object.size() - offset);
            try (Answer answer = run.source.getRange(object, offset, length)) {
                done.add(store(answer, upload, done.size() + 1, length, digests));
            }
        }
        return done;
    }

    /** Finds the upload that an earlier run began, and its parts. One that is of no use is dropped. */
    private @Nullable UploadRef resume(Map<Integer, PartInfo> done, boolean isWanted) {
        Unfinished.Note note = run.unfinished.find(bucket, object).orElse(null);
        if (note == null) {
            return null;
        }
        if (!isWanted || !note.isCurrent()) {
            abandon(note.upload());
            return null;
        }
        try {
            for (int after = 0;;) {
                PartPage page = run.target.uploads().listParts(note.upload(), after, Limits.PAGE_ENTRIES);
                page.parts().forEach(part -> done.put(part.number(), part));
                if (!page.truncated()) {
                    run.tally.bytesFound.add(-done.values().stream().mapToLong(PartInfo::size).sum());
                    return note.upload();
                }
                after = page.parts().getLast().number();
            }
        } catch (StoreException e) {
            if (e.refusal() != Refusal.NO_SUCH_UPLOAD) {
                throw e;
            }
            done.clear();
            return null;
        }
    }

    private UploadRef begin(Answer head, boolean keepsEtag, @Nullable ChecksumPlan plan) throws IOException {
        WriteOptions write = tagged(head);
        UploadRef upload = new UploadRef(bucket, object.key(), Retry.of(
                () -> run.target.uploads().create(bucket, object.key(), metadata(head, keepsEtag), write, plan).id()));
        run.unfinished.add(upload, object);
        return upload;
    }

    private PartInfo store(Answer answer, UploadRef upload, int number, long size, List<MessageDigest> digests)
            throws IOException {
        try (Writer<PartInfo> writer = run.target.uploads().putPart(upload, number,
                new BodyOptions(size, true, null))) {
            pour(answer, writer, digests);
            return writer.commit(Expected.NOTHING);
        }
    }

    private void complete(UploadRef upload, Collection<PartInfo> done, @Nullable Checksum checksum) throws IOException {
        List<CompletedPart> listed = done.stream()
                .map(part -> new CompletedPart(part.number(), part.etag(), part.checksum())).toList();
        try {
            Retry.of(() -> run.target.uploads().complete(upload, listed, Precondition.NONE, checksum, object.size()));
        } catch (StoreException e) {
            if (e.refusal() != Refusal.UNAVAILABLE) {
                abandon(upload); // or every later run would offer the same parts
            }
            throw e;
        }
        run.unfinished.remove(upload);
    }

    private void abandon(UploadRef upload) {
        try {
            run.target.uploads().abort(upload);
        } catch (StoreException e) {
            if (e.refusal() != Refusal.NO_SUCH_UPLOAD) {
                throw e;
            }
        }
        run.unfinished.remove(upload);
    }

    private void pour(Answer answer, Writer<?> writer, List<MessageDigest> digests) throws IOException {
        answer.transferTo(bytes -> {
            run.tally.bytes.add(bytes.remaining());
            digests.forEach(digest -> digest.update(bytes.duplicate()));
            writer.write(bytes);
        });
    }

    private <T> T streaming(Retry.Step<T> step) throws IOException {
        run.streams.acquireUninterruptibly();
        try {
            return Retry.of(step);
        } finally {
            run.streams.release();
        }
    }

    /** The digests that cover the object's bytes, rather than those of its parts. */
    private Expected expectedOfBytes(Answer answer) {
        Checksum checksum = answer.checksum(parts);
        return new Expected(parts == 0 && hasMd5Etag(answer) ? md5 : null,
                checksum != null && checksum.parts() == 0 ? checksum : null);
    }

    /** Under a KMS key, S3's ETag only looks like an MD5. */
    private boolean hasMd5Etag(Answer answer) {
        return md5 != null && run.options.trustsEtags()
                && !answer.header("x-amz-server-side-encryption").startsWith("aws:kms");
    }

    /** Not every store counts tags in the answer to a HEAD, and not every store has them. */
    private WriteOptions tagged(Answer answer) throws IOException {
        try {
            Map<String, String> tags = run.source.tags(object);
            return tags.isEmpty() ? WriteOptions.NONE : WriteOptions.NONE.withTags(tags);
        } catch (S3Exception e) {
            if (answer.number("x-amz-tagging-count") > 0 || (e.status() != 403 && e.status() != 501)) {
                throw e;
            }
            return WriteOptions.NONE;
        }
    }

    /** An object whose metadata has no room for the source's ETag is copied again by every run. */
    private ObjectMetadata metadata(Answer answer, boolean keepsEtag) {
        ObjectMetadata original = answer.metadata();
        if (keepsEtag) {
            return original;
        }
        Map<String, String> user = new HashMap<>(original.user());
        user.put(SOURCE_ETAG, object.etag());
        int bytes = Stream.concat(user.keySet().stream(), user.values().stream())
                .mapToInt(text -> text.getBytes(UTF_8).length).sum();
        return bytes > Limits.USER_METADATA_BYTES ? original : new ObjectMetadata(original.headers(), user);
    }
}
