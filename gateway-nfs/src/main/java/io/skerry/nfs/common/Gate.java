package io.skerry.nfs.common;

import io.skerry.api.file.Export;
import io.skerry.api.file.User;
import io.skerry.api.gateway.Exported;
import io.skerry.api.gateway.FileHost;
import io.skerry.nfs.rpc.Credential;
import io.skerry.nfs.rpc.RpcCall;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Holds each call against the exports, and remembers nothing. A caller from a port that the export does not allow is
 * refused with PERM. On a node that is cut off, every method throws the store's UNAVAILABLE.
 */
public final class Gate {
    private static final int FIRST_UNPRIVILEGED_PORT = 1024;

    private final FileHost host;

    public Gate(FileHost host) {
        this.host = host;
    }

    /** For a handle. Refuses with STALE if the volume is not exported, and with ACCESS if only to others. */
    public Admission admit(RpcCall call, long volume) {
        Exported exported = host.find(volume)
                .orElseThrow(() -> new NfsException(NfsStatus.STALE, "The handle's bucket is not exported"));
        return admit(call, exported, NfsStatus.ACCESS);
    }

    /** For a name. Refuses with NOENT unless the bucket is exported to the caller, who so learns of no other. */
    public Admission admit(RpcCall call, String bucket) {
        Exported exported = host.find(bucket)
                .orElseThrow(() -> new NfsException(NfsStatus.NOENT, "No such bucket is exported"));
        return admit(call, exported, NfsStatus.NOENT);
    }

    /** The buckets that are exported to the caller's address, whatever its port, by name. */
    public List<Exported> visibleTo(RpcCall call) {
        return host.exported().stream().filter(exported -> exportFor(call, exported) != null).toList();
    }

    /** For a call that names no bucket. Refuses with ACCESS unless some export would admit the caller. */
    public void admitToAny(RpcCall call) {
        if (host.exported().stream().map(exported -> exportFor(call, exported))
                .noneMatch(export -> export != null && allowsPort(call, export))) {
            throw new NfsException(NfsStatus.ACCESS, "Nothing is exported to the caller's network and port");
        }
    }

    private static boolean allowsPort(RpcCall call, Export export) {
        return export.anyPort() || call.connection().remoteAddress().getPort() < FIRST_UNPRIVILEGED_PORT;
    }

    private static Admission admit(RpcCall call, Exported exported, NfsStatus forStrangers) {
        Export export = exportFor(call, exported);
        if (export == null) {
            throw new NfsException(forStrangers, "The bucket is not exported to the caller's network");
        }
        if (!allowsPort(call, export)) {
            throw new NfsException(NfsStatus.PERM, "The export needs a source port below 1024");
        }
        return new Admission(exported.bucket(), exported.volume(), userOf(call.credential(), export.rootSquash()),
                export.readOnly());
    }

    private static @Nullable Export exportFor(RpcCall call, Exported exported) {
        for (Export export : exported.exports()) {
            if (export.network().contains(call.connection().remoteAddress().getAddress())) {
                return export;
            }
        }
        return null;
    }

    private static User userOf(Credential credential, boolean rootSquash) {
        if (!rootSquash) {
            return new User(credential.uid(), credential.gid(), credential.groups(), false);
        }
        List<Integer> groups = credential.groups();
        return new User(squash(credential.uid()), squash(credential.gid()),
                groups.contains(0) ? groups.stream().map(Gate::squash).toList() : groups, false);
    }

    private static int squash(int id) {
        return id == 0 ? User.NOBODY.uid() : id;
    }
}
