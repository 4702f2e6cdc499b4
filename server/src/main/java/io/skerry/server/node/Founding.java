package io.skerry.server.node;

import io.skerry.api.Credentials;
import io.skerry.api.Limits;
import io.skerry.server.cluster.ControlState;
import io.skerry.server.codec.Id;
import io.skerry.server.control.ClusterRecord;
import io.skerry.server.control.ControlMachine;
import io.skerry.server.control.ControlQuery;
import io.skerry.server.control.GroupRecord;
import io.skerry.server.kv.Snapshot;
import io.skerry.server.kv.SortedRows;
import io.skerry.server.namespace.ShardView;
import io.skerry.server.raft.Group;
import io.skerry.server.raft.RaftHost;
import io.skerry.server.store.AccessKeys;
import io.skerry.server.store.KeyHierarchy;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Founds the cluster on a first start, and unlocks its keys on every start. Each step can be repeated. */
final class Founding {
    private static final int SHORTEST_SECRET = 8;
    private static final Pattern ACCESS_KEY = Pattern.compile("[A-Za-z0-9._@+=-]{3,128}");
    private static final Pattern SECRET_KEY = Pattern.compile("\\p{Graph}{" + SHORTEST_SECRET + ",128}");

    private final NodeConfig config;
    private final DataFolder folder;
    private final Identity identity;

    Founding(NodeConfig config, DataFolder folder, Identity identity) {
        this.config = config;
        this.folder = folder;
        this.identity = identity;
    }

    /** The control state of a node that is the group's only voter, which founds it first if that is its task. */
    ControlState ownState(RaftHost raft) throws IOException, StartException {
        if (identity.isFounding()) {
            raft.found(GroupRecord.CONTROL);
        } else if (raft.leadership(GroupRecord.CONTROL).isEmpty()) {
            throw new StartException(raft.replicas().isEmpty() && (identity.founder() || folder.keptWelcome() != null)
                    ? "The control state is missing from " + folder.metadata() + ": restore it"
                    : folder.clusterFile() + " is missing or damaged: start with --join to fetch it from another node");
        }
        Group control = raft.group(GroupRecord.CONTROL);
        if (identity.isFounding() && read(control).view().cluster() == null) {
            found(control);
        }
        ControlState state = read(control);
        ClusterRecord cluster = state.view().cluster();
        checkOurs("control", cluster == null ? null : cluster.id());
        return state;
    }

    ClusterSecret unlock(ClusterRecord cluster) throws IOException, StartException {
        String secret = secret();
        if (secret == null) {
            throw new StartException("The cluster secret is needed to open " + folder.root()
                    + ": set SKERRY_CLUSTER_SECRET, or restore " + folder.secretFile());
        }
        ClusterSecret unlocked = ClusterSecret.unlock(folder, cluster, secret);
        if (unlocked == null) {
            Welcome kept = folder.keptWelcome();
            throw new StartException("Wrong cluster secret: "
                    + (config.clusterSecret() == null ? "the one in " + folder.secretFile() : "it")
                    + " does not open the master key in " + folder.root()
                    + (kept == null || kept.state().topology().nodes().size() < 2
                            ? ""
                            : ". If it was rotated while this node was down, add --join, or give the old one again"));
        }
        return unlocked;
    }

    /** Refuses to go on without a group that has no other voter to come back from. */
    void checkSoleReplicas(ControlState state, RaftHost raft) throws StartException {
        for (GroupRecord group : state.groups()) {
            if (group.isShard() && group.voters().equals(List.of(identity.node()))) {
                if (!raft.replicas().contains(group.number())) {
                    checkOurs("shard", null);
                } else if (raft.leadership(group.number()).filter(led -> led.voters().size() == 1).isPresent()) {
                    try (Snapshot snapshot = raft.group(group.number()).readAsLeader()) {
                        checkOurs("shard", new ShardView(snapshot).cluster());
                    }
                }
            }
        }
    }

    private static ControlState read(Group control) {
        return new ControlState(control.read(new ControlQuery.ChangesSince(0)).appliedTo(SortedRows.EMPTY));
    }

    private @Nullable String secret() throws IOException {
        return config.clusterSecret() != null ? config.clusterSecret() : folder.keptSecret();
    }

    private void found(Group control) throws IOException, StartException {
        Credentials rootKey = config.rootKey() != null ? checked(config.rootKey()) : AccessKeys.generate();
        String givenSecret = secret();
        String secret = givenSecret != null ? givenSecret : AccessKeys.secret();
        if (secret.length() < Limits.SHORTEST_CLUSTER_SECRET) {
            throw new StartException(
                    "The cluster secret needs at least " + Limits.SHORTEST_CLUSTER_SECRET + " characters");
        }
        if (givenSecret == null) {
            folder.keepSecret(secret);
        }
        control.submit(ControlMachine.SCOPE, KeyHierarchy.random()
                .found(identity.cluster(), identity.node(), secret, rootKey, config.rootKey() == null, Instant.now())
                .encode());
    }

    private void checkOurs(String group, @Nullable Id owner) throws StartException {
        if (owner == null) {
            throw new StartException("The " + group + " state is missing from " + folder.metadata() + ": restore it");
        }
        if (!owner.equals(identity.cluster())) {
            throw new StartException("The " + group + " state in " + folder.metadata() + " is another cluster's");
        }
    }

    private static Credentials checked(Credentials key) throws StartException {
        if (!ACCESS_KEY.matcher(key.accessKey()).matches()) {
            throw new StartException("The root access key must be 3 to 128 letters, digits or any of ._@+=-");
        }
        if (!SECRET_KEY.matcher(key.secretKey()).matches()) {
            throw new StartException("The root secret key must be " + SHORTEST_SECRET
                    + " to 128 ASCII characters, without spaces");
        }
        return key;
    }
}
