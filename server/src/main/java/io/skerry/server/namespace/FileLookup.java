package io.skerry.server.namespace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.skerry.api.file.DirectoryEntry;
import io.skerry.api.file.DirectoryPage;
import io.skerry.api.file.FileInfo;
import io.skerry.api.file.User;
import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import io.skerry.server.kv.Cursor;
import java.util.ArrayList;
import java.util.List;

/** A read by inode. An inode that is gone is refused with STALE_FILE. A tag's meaning never changes. */
public sealed interface FileLookup<T> extends Lookup.OfFiles<T> {
    /** An inode, and the first {@code limit} runs of a range of it. Inline content has none. */
    record Read(long inode, long offset, long length, int limit) implements FileLookup<Read.State> {
        public record State(FileInfo info, Revision revision, Content content, List<Located> runs,
                Allowance allowance) {}

        public static Read attributesOf(long inode) {
            return new Read(inode, 0, 0, 0);
        }

        @Override
        public State run(BucketView view) {
            BucketRow bucket = view.liveBucket();
            Inode found = view.existing(inode);
            FileInfo info = found.info(inode);
            Allowance allowance = Allowance.of(bucket, found);
            if (!(found instanceof Inode.File file)) {
                return new State(info, Revision.NONE, new Content.Empty(), List.of(), allowance);
            }
            Content content = file.object().content();
            long wanted = Math.min(length, info.size() - offset);
            return new State(info, file.revision(), content, wanted <= 0 || content instanceof Content.Inline
                    ? List.of()
                    : new ContentMap(view).locate(content, offset, wanted, limit), allowance);
        }

        @Override
        public void writeAnswer(State answer, Encoder out) {
            out.with(answer.info(), FileCodec::writeInfo).with(answer.revision(), Revision::write)
                    .with(answer.content(), Content::write).list(answer.runs(), Located::write)
                    .with(answer.allowance(), Allowance::write);
        }

        @Override
        public State readAnswer(Decoder in) {
            return new State(FileCodec.readInfo(in), Revision.read(in), Content.read(in), in.list(Located::read),
                    Allowance.read(in));
        }
    }

    record Name(User user, long directory, String name) implements FileLookup<FileInfo> {
        @Override
        public FileInfo run(BucketView view) {
            view.liveBucket();
            Inode.Directory parent = view.searchable(user, directory);
            long inode = switch (name) {
                case "." -> directory;
                case ".." -> parent.parent();
                default -> new Names(view, directory).existing(name).inode();
            };
            return view.inode(inode).info(inode);
        }

        @Override
        public void writeAnswer(FileInfo answer, Encoder out) {
            FileCodec.writeInfo(answer, out);
        }

        @Override
        public FileInfo readAnswer(Decoder in) {
            return FileCodec.readInfo(in);
        }
    }

    record Entries(User user, long directory, long after, int limit) implements FileLookup<DirectoryPage> {
        /** NFS keeps the lowest cookies for itself. */
        private static final long RESERVED = 2;

        @Override
        public DirectoryPage run(BucketView view) {
            view.liveBucket();
            Inode.Directory listed = view.directory(directory);
            FileInfo info = listed.info(directory);
            Permissions.require(user, info, FileInfo.READ);
            Names names = new Names(view, directory);
            List<DirectoryEntry> entries = new ArrayList<>();
            long first = after < 0 ? Long.MAX_VALUE : Math.max(0, after - RESERVED) + 1;
            try (Cursor cursor = view.rows.scan(view.keys.cookie(directory, first),
                    view.keys.cookie(directory + 1, 0))) {
                while (cursor.next()) {
                    if (entries.size() >= limit) {
                        return new DirectoryPage(info, listed.parent(), entries, false);
                    }
                    byte[] stored = cursor.value();
                    Entry entry = requireNonNull(view.entry(directory, stored));
                    entries.add(new DirectoryEntry(names.shown(stored, entry.cookie()), entry.cookie() + RESERVED,
                            view.inode(entry.inode()).info(entry.inode())));
                }
            }
            return new DirectoryPage(info, listed.parent(), entries, true);
        }

        @Override
        public void writeAnswer(DirectoryPage answer, Encoder out) {
            out.with(answer.directory(), FileCodec::writeInfo).number(answer.parent())
                    .list(answer.entries(), (entry, to) -> to.text(entry.name()).number(entry.cookie())
                            .with(entry.file(), FileCodec::writeInfo))
                    .flag(answer.isLast());
        }

        @Override
        public DirectoryPage readAnswer(Decoder in) {
            return new DirectoryPage(FileCodec.readInfo(in), in.number(),
                    in.list(from -> new DirectoryEntry(from.text(), from.number(), FileCodec.readInfo(from))),
                    in.flag());
        }
    }

    record XattrNames(User user, long inode) implements FileLookup<List<String>> {
        @Override
        public List<String> run(BucketView view) {
            view.liveBucket();
            Inode found = view.existing(inode);
            List<String> names = new ArrayList<>();
            if (found.attributes().xattrs() > 0) {
                Permissions.require(user, found.info(inode), FileInfo.READ);
                byte[] prefix = view.keys.xattr(inode, Bytes.EMPTY);
                try (Cursor cursor = view.rows.scanPrefix(prefix)) {
                    while (cursor.next()) {
                        names.add(new String(Bytes.from(cursor.key(), prefix.length), UTF_8));
                    }
                }
            }
            return names;
        }

        @Override
        public void writeAnswer(List<String> answer, Encoder out) {
            out.texts(answer);
        }

        @Override
        public List<String> readAnswer(Decoder in) {
            return in.list(Decoder::text);
        }
    }

    record Xattr(User user, long inode, String name) implements FileLookup<byte[]> {
        @Override
        public byte[] run(BucketView view) {
            view.liveBucket();
            Permissions.require(user, view.existing(inode).info(inode), FileInfo.READ);
            byte[] value = view.rows.get(view.keys.xattr(inode, name.getBytes(UTF_8)));
            if (value == null) {
                throw BucketView.noSuchAttribute();
            }
            return value;
        }

        @Override
        public void writeAnswer(byte[] answer, Encoder out) {
            out.bytes(answer);
        }

        @Override
        public byte[] readAnswer(Decoder in) {
            return in.bytes();
        }
    }

    /** A regular file with its claims, dead ones too. */
    record Claimed(long inode) implements FileLookup<Claimed.File> {
        public record File(FileInfo info, List<Claim> claims) {}

        @Override
        public File run(BucketView view) {
            view.liveBucket();
            return new File(view.regular(inode).info(inode), Claims.of(view, inode));
        }

        @Override
        public void writeAnswer(File answer, Encoder out) {
            out.with(answer.info(), FileCodec::writeInfo).list(answer.claims(), Claim::write);
        }

        @Override
        public File readAnswer(Decoder in) {
            return new File(FileCodec.readInfo(in), in.list(Claim::read));
        }
    }
}
