package io.skerry.server.namespace;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import io.skerry.server.codec.FormatException;
import io.skerry.server.kv.Rows;
import io.skerry.server.namespace.Lookup.Blobs;
import io.skerry.server.namespace.Lookup.Find;
import io.skerry.server.namespace.Lookup.ListObjects;
import io.skerry.server.namespace.Lookup.ListUploads;
import io.skerry.server.namespace.Lookup.Locate;
import io.skerry.server.namespace.Lookup.Row;
import io.skerry.server.namespace.Lookup.RowsOf;
import io.skerry.server.namespace.Lookup.SpanAt;
import io.skerry.server.namespace.Lookup.Spans;
import io.skerry.server.namespace.Lookup.Upload;
import io.skerry.server.raft.Query;

/** The form of look-ups between nodes. A tag's meaning never changes: new behaviour takes a new tag. */
final class LookupCodec {
    private LookupCodec() {}

    record Bound<T>(long bucket, Lookup<T> lookup) implements Query<T> {
        @Override
        public T run(Rows rows) {
            return lookup.run(new BucketView(rows, bucket));
        }

        @Override
        public byte[] encode() {
            return write(lookup, new Encoder().number(bucket)).toBytes();
        }

        @Override
        public T decodeAnswer(byte[] answer) {
            return lookup.readAnswer(new Decoder(answer));
        }
    }

    static byte[] answer(byte[] query, Rows rows) {
        Decoder in = new Decoder(query);
        BucketView view = new BucketView(rows, in.number());
        return answer(read(in), view);
    }

    private static <T> byte[] answer(Lookup<T> lookup, BucketView view) {
        return new Encoder(256).with(lookup.run(view), lookup::writeAnswer).toBytes();
    }

    private static Encoder write(Lookup<?> lookup, Encoder out) {
        return switch (lookup) {
            case Lookup.Awaited(var chunks) -> out.tag(96).ids(chunks);
            case Row() -> out.tag(1);
            case RowsOf(var buckets) -> out.tag(2).list(buckets, (bucket, to) -> to.number(bucket));
            case Blobs(var chunks) -> out.tag(3).ids(chunks);
            case Find(var key, var version) -> out.tag(4).text(key).optional(version, VersionId::write);
            case Locate(var content, var offset, var length, var limit) -> out.tag(5).with(content, Content::write)
                    .number(offset).number(length).number(limit);
            case Spans(var parts, var first, var last) -> out.tag(6).with(parts, Content::write).number(first)
                    .number(last);
            case SpanAt(var parts, var offset) -> out.tag(7).with(parts, Content::write).number(offset);
            case Upload(var key, var id, var after, var limit) -> out.tag(8).text(key).id(id).number(after)
                    .number(limit);
            case ListObjects(var query) -> out.tag(9).with(query, PageCodec::writeQuery);
            case ListUploads(var query, var after) -> out.tag(10).with(query, PageCodec::writeQuery)
                    .optional(after, (id, to) -> to.id(id));
            case FileLookup.Read(var inode, var offset, var length, var limit) -> out.tag(11).number(inode)
                    .number(offset).number(length).number(limit);
            case FileLookup.Name(var user, var directory, var name) -> out.tag(12).with(user, FileCodec::writeUser)
                    .number(directory).text(name);
            case FileLookup.Entries(var user, var directory, var after, var limit) -> out.tag(13)
                    .with(user, FileCodec::writeUser).number(directory).number(after).number(limit);
            case FileLookup.XattrNames(var user, var inode) -> out.tag(14).with(user, FileCodec::writeUser)
                    .number(inode);
            case FileLookup.Xattr(var user, var inode, var name) -> out.tag(15).with(user, FileCodec::writeUser)
                    .number(inode).text(name);
            case FileLookup.Claimed(var inode) -> out.tag(16).number(inode);
            case Lookup.ListVersions(var query, var after) -> out.tag(17).with(query, PageCodec::writeQuery)
                    .optional(after, VersionId::write);
        };
    }

    private static Lookup<?> read(Decoder in) {
        int tag = in.tag();
        return switch (tag) {
            case 1 -> new Row();
            case 2 -> new RowsOf(in.list(Decoder::number));
            case 3 -> new Blobs(in.list(Decoder::id));
            case 4 -> new Find(in.text(), in.optional(VersionId::read));
            case 5 -> new Locate(Content.read(in), in.number(), in.number(), in.count());
            case 6 -> new Spans(readParts(in), in.count(), in.count());
            case 7 -> new SpanAt(readParts(in), in.number());
            case 8 -> new Upload(in.text(), in.id(), in.count(), in.count());
            case 9 -> new ListObjects(PageCodec.readQuery(in));
            case 10 -> new ListUploads(PageCodec.readQuery(in), in.optional(Decoder::id));
            case 11 -> new FileLookup.Read(in.number(), in.number(), in.number(), in.count());
            case 12 -> new FileLookup.Name(FileCodec.readUser(in), in.number(), in.text());
            case 13 -> new FileLookup.Entries(FileCodec.readUser(in), in.number(), in.number(), in.count());
            case 14 -> new FileLookup.XattrNames(FileCodec.readUser(in), in.number());
            case 15 -> new FileLookup.Xattr(FileCodec.readUser(in), in.number(), in.text());
            case 16 -> new FileLookup.Claimed(in.number());
            case 17 -> new Lookup.ListVersions(PageCodec.readQuery(in), in.optional(VersionId::read));
            case 96 -> new Lookup.Awaited(in.list(Decoder::id));
            default -> throw new StoreException(Refusal.UNAVAILABLE, "A node does not know look-up " + tag);
        };
    }

    private static Content.Parts readParts(Decoder in) {
        if (Content.read(in) instanceof Content.Parts parts) {
            return parts;
        }
        throw new FormatException("A look-up asks for the spans of a content that has none");
    }
}
