package io.skerry.api.gateway;

import io.skerry.api.file.DataServer;
import io.skerry.api.file.Leases;
import io.skerry.api.file.Volume;
import java.util.List;
import java.util.Optional;

/**
 * How a gateway without access keys gets at the exported buckets. The gateway must hold each call against the exports.
 * The calls that find exports are cheap enough for every request, see a change once the command that made it has
 * returned, and refuse with UNAVAILABLE on a node that is cut off.
 */
public interface FileHost {
    /** By name. */
    List<Exported> exported();

    Optional<Exported> find(String bucket);

    /** By {@link Volume#id}. */
    Optional<Exported> find(long volume);

    Leases leases();

    /** 32 secret bytes for authenticating file handles, the same on every node for the life of the cluster. */
    byte[] handleKey();

    String clusterId();

    String nodeId();

    /** The nodes that serve NFS and answer now, this one included, in the same order on every node. */
    List<DataServer> dataServers();
}
