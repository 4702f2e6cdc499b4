package io.skerry.nfs.v4.operation;

import io.skerry.api.file.Contents;
import io.skerry.api.file.FileInfo;
import io.skerry.api.file.FileType;
import io.skerry.api.file.Space;
import io.skerry.api.file.Volume;
import io.skerry.api.gateway.Exported;
import io.skerry.nfs.common.Gate;
import io.skerry.nfs.common.Handle;
import io.skerry.nfs.common.NfsException;
import io.skerry.nfs.common.NfsStatus;
import io.skerry.nfs.rpc.RpcCall;
import java.util.Comparator;
import java.util.List;

/** The read-only directory of the buckets that are exported to one caller. */
final class PseudoRoot implements Target {
    private static final int MODE = 0555;
    private static final long FIRST_COOKIE = 3;

    private final Gate gate;
    private final RpcCall call;

    PseudoRoot(Compound compound) {
        gate = compound.services().gate();
        call = compound.call();
    }

    /** A bucket's file number in this directory, and its cookie. */
    static long numberOf(Volume volume) {
        return FIRST_COOKIE + (volume.id() & (Long.MAX_VALUE >> 1));
    }

    /** In the order of their cookies. */
    List<Exported> after(long cookie) {
        return gate.visibleTo(call).stream().filter(each -> numberOf(each.volume()) > cookie)
                .sorted(Comparator.comparingLong(each -> numberOf(each.volume()))).toList();
    }

    @Override
    public Handle handle() {
        return Handle.PSEUDO_ROOT;
    }

    /** Its change attribute is a hash of its entries, and so the same on every node. */
    @Override
    public FileInfo info() {
        List<Exported> visible = gate.visibleTo(call);
        long change = visible.stream().mapToLong(each -> numberOf(each.volume()))
                .reduce(1, (hash, number) -> hash * 1_000_003 + number);
        return new FileInfo(Volume.ROOT, FileType.DIRECTORY, MODE, 0, 0, 2 + visible.size(), 0, 0, 0, 0, 0, 0, change,
                Contents.UNFENCED);
    }

    @Override
    public Space space() {
        return new Space(0, 0, 0);
    }

    @Override
    public long mountedOn() {
        return Volume.ROOT;
    }

    @Override
    public ExportedFile child(String name) {
        return new ExportedFile(this, gate.admit(call, name), Volume.ROOT);
    }

    @Override
    public Target parent() {
        throw new NfsException(NfsStatus.NOENT);
    }

    @Override
    public ExportedFile exported(NfsStatus otherwise) {
        throw new NfsException(otherwise);
    }

    @Override
    public void forgetAttributes() {
        // It keeps none.
    }
}
