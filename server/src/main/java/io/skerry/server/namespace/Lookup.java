package io.skerry.server.namespace;

import io.skerry.api.ListQuery;
import io.skerry.api.ObjectInfo;
import io.skerry.api.Page;
import io.skerry.api.UploadInfo;
import io.skerry.api.VersionPage;
import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import io.skerry.server.codec.Id;
import io.skerry.server.raft.Query;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A whole read of one bucket, which runs against one snapshot, here or on its shard's leader. Unless it says otherwise,
 * it is refused with NO_SUCH_BUCKET or MOVING where the bucket is not live.
 */
public sealed interface Lookup<T> {
    T run(BucketView view);

    void writeAnswer(T answer, Encoder out);

    T readAnswer(Decoder in);

    default Query<T> in(long bucket) {
        return new LookupCodec.Bound<>(bucket, this);
    }

    /** See {@link FileLookup}. */
    sealed interface OfFiles<T> extends Lookup<T> permits FileLookup {}

    /** The bucket's own row, in whatever state. */
    record Row() implements Lookup<Optional<BucketRow>> {
        @Override
        public Optional<BucketRow> run(BucketView view) {
            return Optional.ofNullable(view.bucket());
        }

        @Override
        public void writeAnswer(Optional<BucketRow> answer, Encoder out) {
            out.optional(answer.orElse(null), BucketRow::write);
        }

        @Override
        public Optional<BucketRow> readAnswer(Decoder in) {
            return Optional.ofNullable(in.optional(BucketRow::read));
        }
    }

    /** In scope 0: the {@link Row} of each of several buckets. */
    record RowsOf(List<Long> buckets) implements Lookup<List<Optional<BucketRow>>> {
        @Override
        public List<Optional<BucketRow>> run(BucketView view) {
            return buckets.stream().map(bucket -> new Row().run(new BucketView(view.rows, bucket))).toList();
        }

        @Override
        public void writeAnswer(List<Optional<BucketRow>> answer, Encoder out) {
            out.list(answer, new Row()::writeAnswer);
        }

        @Override
        public List<Optional<BucketRow>> readAnswer(Decoder in) {
            return in.list(new Row()::readAnswer);
        }
    }

    /** The bucket's row, and the blob of each of these chunks that has a row. */
    record Blobs(List<Id> chunks) implements Lookup<Blobs.Listed> {
        public record Listed(BucketRow bucket, Map<Id, Blob> blobs) {}

        @Override
        public Listed run(BucketView view) {
            BucketRow bucket = view.liveBucket();
            Map<Id, Blob> blobs = new HashMap<>();
            for (Id chunk : chunks) {
                ChunkRow row = view.chunk(chunk);
                if (row != null) {
                    blobs.put(chunk, row.blob());
                }
            }
            return new Listed(bucket, blobs);
        }

        @Override
        public void writeAnswer(Listed answer, Encoder out) {
            out.with(answer.bucket(), BucketRow::write)
                    .list(answer.blobs().entrySet(), (each, to) -> each.getValue().write(to.id(each.getKey())));
        }

        @Override
        public Listed readAnswer(Decoder in) {
            Listed answer = new Listed(BucketRow.read(in), new HashMap<>());
            for (int left = in.count(); left > 0; left--) {
                answer.blobs().put(in.id(), Blob.read(in));
            }
            return answer;
        }
    }

    /** In a bucket that is being restored: for each of these chunks its blob, if that has no pieces yet. */
    record Awaited(List<Id> chunks) implements Lookup<List<Optional<Blob>>> {
        @Override
        public List<Optional<Blob>> run(BucketView view) {
            return chunks.stream().map(chunk -> Optional.ofNullable(Restoring.awaited(view, chunk))).toList();
        }

        @Override
        public void writeAnswer(List<Optional<Blob>> answer, Encoder out) {
            out.list(answer, (blob, to) -> to.optional(blob.orElse(null), Blob::write));
        }

        @Override
        public List<Optional<Blob>> readAnswer(Decoder in) {
            return in.list(from -> Optional.ofNullable(from.optional(Blob::read)));
        }
    }

    /** One version of a key, or without an id its latest. */
    record Find(String key, @Nullable VersionId version) implements Lookup<Find.Result> {
        /** {@code onlyBlob} saves most reads a second look-up. */
        public record Found(StoredObject object, @Nullable Blob onlyBlob, long inode, long change, long modified,
                boolean current) {
            public Seen seen() {
                return Seen.of(inode, object);
            }
        }

        /**
         * What is there, and what the bucket has set.
         *
         * @param marker the name of the version, if it is a delete marker
         */
        public record Result(@Nullable Found found, @Nullable String marker, boolean versioned, boolean lockable) {
            public @Nullable StoredObject object() {
                return found == null ? null : found.object();
            }
        }

        public Find(String key) {
            this(key, null);
        }

        @Override
        public Result run(BucketView view) {
            BucketRow bucket = view.liveBucket();
            History history = new History(view, key);
            KeyVersion named = version == null && bucket.historyRows == 0 ? history.current() : history.find(version);
            Found found = named == null ? null : describe(view, named);
            return new Result(found, named != null && found == null ? named.name() : null, bucket.versioning != null,
                    bucket.lock != null);
        }

        @Override
        public void writeAnswer(Result answer, Encoder out) {
            out.optional(answer.found(), (found, to) -> to.with(found.object(), StoredObject::write)
                    .optional(found.onlyBlob(), Blob::write).number(found.inode()).fixed(found.change())
                    .fixed(found.modified()).flag(found.current()))
                    .optionalText(answer.marker()).flag(answer.versioned())
                    .flag(answer.lockable());
        }

        @Override
        public Result readAnswer(Decoder in) {
            Found found = in.optional(from -> new Found(StoredObject.read(from), from.optional(Blob::read),
                    from.number(), from.fixed(), from.fixed(), from.flag()));
            return new Result(found, in.optional(Decoder::text), in.flag(), in.flag());
        }

        private static @Nullable Found describe(BucketView view, KeyVersion version) {
            Inode inode = version.inode();
            StoredObject object = version.object();
            if (inode == null || object == null) {
                return null;
            }
            return new Found(object,
                    object.content() instanceof Content.Single(Slice slice)
                            ? new ContentMap(view).blob(slice.chunk())
                            : null,
                    version.number(), inode.attributes().change(), inode.attributes().modified(), version.latest());
        }
    }

    /** The first runs of a range of an object as it was found, or UNAVAILABLE if that range has changed since. */
    record Locate(Content content, long offset, long length, int limit) implements Lookup<List<Located>> {
        @Override
        public List<Located> run(BucketView view) {
            return ContentMap.ofLive(view).locateAsOf(content, offset, length, limit);
        }

        @Override
        public void writeAnswer(List<Located> answer, Encoder out) {
            out.list(answer, Located::write);
        }

        @Override
        public List<Located> readAnswer(Decoder in) {
            return in.list(Located::read);
        }
    }

    /** The spans of a completed upload, from one position to another. */
    record Spans(Content.Parts parts, int first, int last) implements Lookup<List<Span>> {
        @Override
        public List<Span> run(BucketView view) {
            ContentMap map = ContentMap.ofLive(view);
            return IntStream.rangeClosed(first, last).mapToObj(position -> map.span(parts, position)).toList();
        }

        @Override
        public void writeAnswer(List<Span> answer, Encoder out) {
            out.list(answer, Span::write);
        }

        @Override
        public List<Span> readAnswer(Decoder in) {
            return in.list(Span::read);
        }
    }

    record SpanAt(Content.Parts parts, long offset) implements Lookup<Span> {
        @Override
        public Span run(BucketView view) {
            return ContentMap.ofLive(view).spanAt(parts, offset);
        }

        @Override
        public void writeAnswer(Span answer, Encoder out) {
            answer.write(out);
        }

        @Override
        public Span readAnswer(Decoder in) {
            return Span.read(in);
        }
    }

    /** An unfinished upload, with its first parts numbered above {@code after}. */
    record Upload(String key, Id id, int after, int limit) implements Lookup<Upload.WithParts> {
        public record WithParts(UploadRow upload, List<PartRow> parts) {}

        @Override
        public WithParts run(BucketView view) {
            return new WithParts(view.upload(key, id), limit == 0 ? List.of() : view.parts(id, after, limit));
        }

        @Override
        public void writeAnswer(WithParts answer, Encoder out) {
            out.with(answer.upload(), UploadRow::write).list(answer.parts(), PartRow::write);
        }

        @Override
        public WithParts readAnswer(Decoder in) {
            return new WithParts(UploadRow.read(in), in.list(PartRow::read));
        }
    }

    record ListObjects(ListQuery query) implements Lookup<Page<ObjectInfo>> {
        @Override
        public Page<ObjectInfo> run(BucketView view) {
            return view.listObjects(query);
        }

        @Override
        public void writeAnswer(Page<ObjectInfo> answer, Encoder out) {
            PageCodec.write(answer, PageCodec::writeObject, out);
        }

        @Override
        public Page<ObjectInfo> readAnswer(Decoder in) {
            return PageCodec.read(in, PageCodec::readObject);
        }
    }

    record ListUploads(ListQuery query, @Nullable Id afterUpload) implements Lookup<Page<UploadInfo>> {
        @Override
        public Page<UploadInfo> run(BucketView view) {
            return view.listUploads(query, afterUpload);
        }

        @Override
        public void writeAnswer(Page<UploadInfo> answer, Encoder out) {
            PageCodec.write(answer, PageCodec::writeUpload, out);
        }

        @Override
        public Page<UploadInfo> readAnswer(Decoder in) {
            return PageCodec.read(in, PageCodec::readUpload);
        }
    }

    record ListVersions(ListQuery query, @Nullable VersionId afterVersion) implements Lookup<VersionPage> {
        @Override
        public VersionPage run(BucketView view) {
            return view.listVersions(query, afterVersion);
        }

        @Override
        public void writeAnswer(VersionPage answer, Encoder out) {
            PageCodec.write(answer.page(), PageCodec::writeVersion, out);
            out.optionalText(answer.nextVersion());
        }

        @Override
        public VersionPage readAnswer(Decoder in) {
            return new VersionPage(PageCodec.read(in, PageCodec::readVersion), in.optional(Decoder::text));
        }
    }
}
