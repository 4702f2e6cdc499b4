package io.skerry.nfs.v3;

import static java.util.stream.Collectors.toSet;

import io.micrometer.core.instrument.MeterRegistry;
import io.skerry.api.StoreException;
import io.skerry.api.file.Export;
import io.skerry.api.file.FileInfo;
import io.skerry.api.file.Volume;
import io.skerry.api.gateway.Exported;
import io.skerry.nfs.common.Admission;
import io.skerry.nfs.common.Gate;
import io.skerry.nfs.common.Handle;
import io.skerry.nfs.common.Handles;
import io.skerry.nfs.common.Names;
import io.skerry.nfs.common.NfsException;
import io.skerry.nfs.common.NfsMetrics;
import io.skerry.nfs.common.NfsStatus;
import io.skerry.nfs.rpc.Credential;
import io.skerry.nfs.rpc.RpcCall;
import io.skerry.nfs.rpc.RpcException;
import io.skerry.nfs.rpc.RpcProgram;
import io.skerry.nfs.rpc.XdrReader;
import io.skerry.nfs.rpc.XdrWriter;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;
import java.util.Set;
import java.util.stream.Stream;

/** Gives out the first handle of a mount. A caller learns only of the buckets that are exported to it. */
public final class MountProgram implements RpcProgram {
    private static final int PATH_BYTES = 1024;
    private static final int REMEMBERED_MOUNTS = 512;
    /** Leaves room in the reply for one more bucket with all its networks. */
    private static final int EXPORT_LIST_BYTES = PAYLOAD_BYTES - (32 << 10);
    private static final Operation[] OPERATIONS = Operation.values();

    private final Handles handles;
    private final Gate gate;
    private final NfsMetrics metrics;
    /** Only for DUMP: no call depends on it. The oldest is first. */
    private final SequencedSet<Mount> mounts = new LinkedHashSet<>();

    /** In the order of their numbers. */
    private enum Operation {
        NULL,
        MNT,
        DUMP,
        UMNT,
        UMNTALL,
        EXPORT
    }

    private record Mount(String client, List<String> path) {}

    public MountProgram(Handles handles, Gate gate, MeterRegistry registry) {
        this.handles = handles;
        this.gate = gate;
        metrics = new NfsMetrics(registry, "3");
    }

    @Override
    public int program() {
        return 100_005;
    }

    @Override
    public int version() {
        return 3;
    }

    @Override
    public int procedures() {
        return OPERATIONS.length;
    }

    @Override
    public void execute(RpcCall call, XdrReader in, XdrWriter out) {
        long startNanos = System.nanoTime();
        Operation operation = OPERATIONS[call.procedure()];
        NfsStatus status = NfsStatus.OK;
        try {
            switch (operation) {
                case NULL -> throw new IllegalArgumentException("The RPC server answers NULL");
                case MNT -> mount(call, readMount(call, in), out);
                case DUMP -> dump(call, out);
                case UMNT -> forget(readMount(call, in));
                case UMNTALL -> forgetAll(clientOf(call));
                case EXPORT -> listExports(call, out);
            }
        } catch (NfsException e) {
            status = refuse(operation, e.status(), e, out);
        } catch (StoreException e) {
            status = refuse(operation, NfsStatus.of(e.refusal()), e, out);
        }
        metrics.finished(operation, status, System.nanoTime() - startNanos);
    }

    private static NfsStatus refuse(Operation operation, NfsStatus status, RuntimeException cause, XdrWriter out) {
        if (operation != Operation.MNT) {
            throw new RpcException(cause);
        }
        NfsStatus sent = switch (status) {
            case PERM, NOENT, IO, ACCESS, NOTDIR, INVAL, NAMETOOLONG -> status;
            case BADNAME -> NfsStatus.INVAL;
            case STALE -> NfsStatus.NOENT;
            default -> NfsStatus.SERVERFAULT;
        };
        out.writeInt(sent.code());
        return sent;
    }

    private void mount(RpcCall call, Mount mount, XdrWriter out) {
        if (mount.path().isEmpty()) {
            throw new NfsException(NfsStatus.NOENT, "Only version 4 has a pseudo-root");
        }
        Admission admission = gate.admit(call, mount.path().getFirst());
        long inode = Volume.ROOT;
        for (String name : mount.path().subList(1, mount.path().size())) {
            FileInfo file = admission.volume().directories().lookup(admission.user(), inode, name);
            if (!file.isDirectory()) {
                throw new NfsException(NfsStatus.NOTDIR);
            }
            inode = file.inode();
        }
        remember(mount);
        out.writeInt(NfsStatus.OK.code()).writeOpaque(handles.encode(Handle.of(admission.volume().id(), inode)));
        out.writeInt(1).writeInt(Credential.AUTH_SYS);
    }

    private void dump(RpcCall call, XdrWriter out) {
        Set<String> visible = gate.visibleTo(call).stream().map(Exported::bucket).collect(toSet());
        for (Mount mount : remembered()) {
            if (visible.contains(mount.path().getFirst())) {
                out.writeBoolean(true).writeString(mount.client()).writeString("/" + String.join("/", mount.path()));
            }
        }
        out.writeBoolean(false);
    }

    private void listExports(RpcCall call, XdrWriter out) {
        for (Exported exported : gate.visibleTo(call)) {
            if (out.position() > EXPORT_LIST_BYTES) {
                throw new NfsException(NfsStatus.SERVERFAULT, "The exports do not fit in one reply");
            }
            out.writeBoolean(true).writeString("/" + exported.bucket());
            for (Export export : exported.exports()) {
                out.writeBoolean(true).writeString(export.network().toString());
            }
            out.writeBoolean(false);
        }
        out.writeBoolean(false);
    }

    private synchronized void remember(Mount mount) {
        mounts.addLast(mount);
        if (mounts.size() > REMEMBERED_MOUNTS) {
            mounts.removeFirst();
        }
    }

    private synchronized void forget(Mount mount) {
        mounts.remove(mount);
    }

    private synchronized void forgetAll(String client) {
        mounts.removeIf(mount -> mount.client().equals(client));
    }

    private synchronized List<Mount> remembered() {
        return new ArrayList<>(mounts);
    }

    private static Mount readMount(RpcCall call, XdrReader in) {
        String path = Names.decode(in.readView(PATH_BYTES));
        return new Mount(clientOf(call), Stream.of(path.split("/", -1)).filter(name -> !name.isEmpty()).toList());
    }

    private static String clientOf(RpcCall call) {
        return call.connection().remoteAddress().getAddress().getHostAddress();
    }
}
