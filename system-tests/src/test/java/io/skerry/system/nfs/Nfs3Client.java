package io.skerry.system.nfs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.skerry.api.file.NewAttributes;
import io.skerry.nfs.rpc.XdrReader;
import io.skerry.nfs.rpc.XdrWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** NFSv3 and MOUNT with the numbers of RFC 1813. It checks that each reply ends where it should. */
@SuppressWarnings("ArrayRecordComponent")
public record Nfs3Client(RpcClient rpc) {
    public static final int NFS = 100_003;
    static final int MOUNT = 100_005;
    static final int PERM = 1;
    public static final int NOENT = 2;
    static final int ACCES = 13;
    public static final int EXIST = 17;
    static final int XDEV = 18;
    static final int NOTDIR = 20;
    static final int ISDIR = 21;
    static final int INVAL = 22;
    static final int FBIG = 27;
    static final int ROFS = 30;
    static final int NAMETOOLONG = 63;
    static final int NOTEMPTY = 66;
    public static final int STALE = 70;
    static final int BADHANDLE = 10_001;
    static final int NOT_SYNC = 10_002;
    static final int TOOSMALL = 10_005;
    static final int BADTYPE = 10_007;
    public static final int UNSTABLE = 0;
    static final int FILE_SYNC = 2;

    private static final long SECOND = 1_000_000_000;
    /** By procedure, the absent attributes that follow the status of a failure. */
    private static final int[] FAILURE_WORDS = {0, 0, 2, 1, 1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 4, 3, 1, 1, 1, 1, 1, 2};

    public record Attributes(int type, int mode, int links, int uid, int gid, long size, long used, long device,
            long fileSystem, long inode, long accessed, long modified, long changed) {
        Before asBefore() {
            return new Before(size, modified, changed);
        }
    }

    record Before(long size, long modified, long changed) {}

    record Wcc(Before before, Attributes after) {}

    public record Created(byte[] handle, Attributes file, Wcc directory) {}

    public record Read(Attributes file, int count, boolean isEnd, byte[] bytes) {}

    public record Written(Wcc file, int count, int stability, long verifier) {}

    public record Entry(long inode, String name, long cookie, Attributes file, byte[] handle) {}

    public record Page(List<Entry> entries, boolean isLast) {}

    public static final class Refused extends RuntimeException {
        private static final long serialVersionUID = 1;

        public final int status;

        Refused(int status) {
            super("status " + status);
            this.status = status;
        }
    }

    static void assertRefused(int status, ThrowingCallable call) {
        assertThatThrownBy(call).isInstanceOf(Refused.class).hasMessage("status " + status);
    }

    public byte[] mount(String path) {
        XdrReader in = rpc.call(MOUNT, 3, 1, out -> out.writeString(path));
        int status = in.readInt();
        if (status != 0) {
            throw new Refused(status);
        }
        byte[] handle = in.readOpaque(64);
        assertThat(List.of(in.readInt(), in.readInt(), in.remaining())).as("only AUTH_SYS").containsExactly(1, 1, 0);
        return handle;
    }

    public Attributes getAttributes(byte[] file) {
        return call(1, file, _ -> {}, Nfs3Client::attributes);
    }

    Wcc set(byte[] file, NewAttributes attributes) {
        return call(2, file, out -> write(out, attributes).writeBoolean(false), Nfs3Client::wcc);
    }

    Wcc setIfChanged(byte[] file, NewAttributes attributes, long changed) {
        return call(2, file, out -> writeTime(write(out, attributes).writeBoolean(true), changed), Nfs3Client::wcc);
    }

    public byte[] lookup(byte[] directory, String name) {
        return find(directory, name).handle();
    }

    /** A LOOKUP with the attributes that it brings. The entry has no cookie. */
    public Entry find(byte[] directory, String name) {
        return call(3, directory, out -> out.writeString(name), in -> {
            byte[] handle = in.readOpaque(64);
            Attributes file = optional(in);
            assertThat(file).isNotNull();
            optional(in);
            return new Entry(file.inode(), name, 0, file, handle);
        });
    }

    int access(byte[] file) {
        return describe(4, file, out -> out.writeInt(0x3F), XdrReader::readInt);
    }

    String readLink(byte[] file) {
        return describe(5, file, _ -> {}, Nfs3Client::string);
    }

    public Read read(byte[] file, long offset, int count) {
        return call(6, file, out -> out.writeLong(offset).writeInt(count),
                in -> new Read(optional(in), in.readInt(), in.readBoolean(), in.readOpaque(XdrReader.UNLIMITED)));
    }

    public Written write(byte[] file, long offset, int stability, byte[] bytes) {
        return call(7, file, out -> out.writeLong(offset).writeInt(bytes.length).writeInt(stability).writeOpaque(bytes),
                in -> new Written(wcc(in), in.readInt(), in.readInt(), in.readLong()));
    }

    /** A guarded CREATE. */
    Created create(byte[] directory, String name, int mode) {
        return createGuarded(directory, name, NewAttributes.NONE.withMode(mode));
    }

    public Created createGuarded(byte[] directory, String name, NewAttributes attributes) {
        return make(8, directory, name, out -> write(out.writeInt(1), attributes));
    }

    public Created createUnchecked(byte[] directory, String name, NewAttributes attributes) {
        return make(8, directory, name, out -> write(out.writeInt(0), attributes));
    }

    Created createExclusive(byte[] directory, String name, long verifier) {
        return make(8, directory, name, out -> out.writeInt(2).writeLong(verifier));
    }

    Created mkdir(byte[] directory, String name, int mode) {
        return make(9, directory, name, out -> write(out, NewAttributes.NONE.withMode(mode)));
    }

    Created symlink(byte[] directory, String name, String target) {
        return make(10, directory, name, out -> write(out, NewAttributes.NONE).writeString(target));
    }

    /** The device is null for a type that has none. */
    Created mknod(byte[] directory, String name, int type, Long device) {
        return make(11, directory, name, out -> {
            write(out.writeInt(type), NewAttributes.NONE);
            if (device != null) {
                out.writeLong(device);
            }
        });
    }

    public Wcc remove(byte[] directory, String name) {
        return call(12, directory, out -> out.writeString(name), Nfs3Client::wcc);
    }

    Wcc rmdir(byte[] directory, String name) {
        return call(13, directory, out -> out.writeString(name), Nfs3Client::wcc);
    }

    public List<Wcc> rename(byte[] from, String fromName, byte[] to, String toName) {
        return call(14, from, out -> out.writeString(fromName).writeOpaque(to).writeString(toName),
                in -> List.of(wcc(in), wcc(in)));
    }

    Created link(byte[] file, byte[] directory, String name) {
        return call(15, file, out -> out.writeOpaque(directory).writeString(name),
                in -> new Created(file, optional(in), wcc(in)));
    }

    public Page list(byte[] directory, boolean plus, long cookie, int maxBytes) {
        return call(plus ? 17 : 16, directory, out -> {
            out.writeLong(cookie).writeLong(0).writeInt(maxBytes);
            if (plus) {
                out.writeInt(maxBytes);
            }
        }, in -> {
            assertThat(in.remaining()).isLessThanOrEqualTo(maxBytes);
            optional(in);
            in.readLong();
            List<Entry> entries = new ArrayList<>();
            while (in.readBoolean()) {
                entries.add(new Entry(in.readLong(), string(in), in.readLong(), plus ? optional(in) : null,
                        plus && in.readBoolean() ? in.readOpaque(64) : null));
            }
            return new Page(entries, in.readBoolean());
        });
    }

    /** Returns the verifier. */
    public long commit(byte[] file) {
        return call(21, file, out -> out.writeLong(0).writeInt(0), in -> {
            wcc(in);
            return in.readLong();
        });
    }

    /** For a procedure whose results start with the file's attributes. */
    <T> T describe(int procedure, byte[] file, Consumer<XdrWriter> arguments, Function<XdrReader, T> results) {
        return call(procedure, file, arguments, in -> {
            assertThat(optional(in)).isNotNull();
            return results.apply(in);
        });
    }

    <T> T call(int procedure, byte[] handle, Consumer<XdrWriter> arguments, Function<XdrReader, T> results) {
        XdrReader in = rpc.call(NFS, 3, procedure, out -> arguments.accept(out.writeOpaque(handle)));
        int status = in.readInt();
        if (status != 0) {
            assertThat(in.readFixed(in.remaining())).isEqualTo(new byte[Integer.BYTES * FAILURE_WORDS[procedure]]);
            throw new Refused(status);
        }
        T result = results.apply(in);
        assertThat(in.remaining()).as("bytes after the results").isZero();
        return result;
    }

    static String string(XdrReader in) {
        return new String(in.readOpaque(XdrReader.UNLIMITED), UTF_8);
    }

    public static XdrWriter write(XdrWriter out, NewAttributes attributes) {
        for (Integer value : new Integer[]{attributes.mode(), attributes.uid(), attributes.gid()}) {
            out.writeBoolean(value != null);
            if (value != null) {
                out.writeInt(value);
            }
        }
        out.writeBoolean(attributes.size() != null);
        if (attributes.size() != null) {
            out.writeLong(attributes.size());
        }
        for (Long time : new Long[]{attributes.accessed(), attributes.modified()}) {
            if (time == null || time == NewAttributes.NOW) {
                out.writeInt(time == null ? 0 : 1);
            } else {
                writeTime(out.writeInt(2), time);
            }
        }
        return out;
    }

    private Created make(int procedure, byte[] directory, String name, Consumer<XdrWriter> how) {
        return call(procedure, directory, out -> how.accept(out.writeString(name)),
                in -> new Created(in.readBoolean() ? in.readOpaque(64) : null, optional(in), wcc(in)));
    }

    private static Attributes attributes(XdrReader in) {
        return new Attributes(in.readInt(), in.readInt(), in.readInt(), in.readInt(), in.readInt(), in.readLong(),
                in.readLong(), in.readLong(), in.readLong(), in.readLong(), time(in), time(in), time(in));
    }

    private static Attributes optional(XdrReader in) {
        return in.readBoolean() ? attributes(in) : null;
    }

    private static Wcc wcc(XdrReader in) {
        return new Wcc(in.readBoolean() ? new Before(in.readLong(), time(in), time(in)) : null, optional(in));
    }

    private static long time(XdrReader in) {
        return in.readUnsignedInt() * SECOND + in.readInt();
    }

    private static void writeTime(XdrWriter out, long nanos) {
        out.writeInt((int) (nanos / SECOND)).writeInt((int) (nanos % SECOND));
    }
}
