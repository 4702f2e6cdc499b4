package io.skerry.server.node;

import io.skerry.api.Credentials;
import io.skerry.server.codec.Id;
import io.skerry.server.control.ClusterRecord;
import io.skerry.server.control.ControlMachine;
import io.skerry.server.control.ControlView;
import io.skerry.server.crypto.BadSealException;
import io.skerry.server.kv.Snapshot;
import io.skerry.server.namespace.ShardCommand;
import io.skerry.server.namespace.ShardView;
import io.skerry.server.raft.Group;
import io.skerry.server.store.AccessKeys;
import io.skerry.server.store.KeyHierarchy;
import io.skerry.server.store.Shard;
import java.io.IOException;
import java.time.Instant;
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

    KeyHierarchy unlock(Group control) throws IOException, StartException {
        ClusterRecord cluster;
        try (Snapshot snapshot = control.read()) {
            cluster = new ControlView(snapshot).cluster();
        }
        checkOurs("control", cluster == null ? null : cluster.id());
        String secret = config.clusterSecret() != null ? config.clusterSecret() : folder.keptSecret();
        if (cluster == null) {
            return found(control, secret);
        }
        if (secret == null) {
            throw new StartException("The cluster secret is needed to open " + folder.root()
                    + ": set SKERRY_CLUSTER_SECRET, or restore " + folder.secretFile());
        }
        try {
            return KeyHierarchy.unlock(cluster, secret);
        } catch (BadSealException e) {
            throw new StartException("Wrong cluster secret: it does not open the master key in " + folder.root(), e);
        }
    }

    void claim(Shard shard) throws StartException {
        Id owner = shard.<@Nullable Id>readShard(ShardView::cluster);
        checkOurs("shard", owner);
        if (owner == null) {
            shard.submit(0, new ShardCommand.Found(identity.cluster()));
        }
    }

    private KeyHierarchy found(Group control, @Nullable String givenSecret) throws IOException, StartException {
        Credentials rootKey = config.rootKey() != null ? checked(config.rootKey()) : AccessKeys.generate();
        String secret = givenSecret != null ? givenSecret : AccessKeys.secret();
        if (secret.length() < SHORTEST_SECRET) {
            throw new StartException("The cluster secret needs at least " + SHORTEST_SECRET + " characters");
        }
        if (givenSecret == null) {
            folder.keepSecret(secret);
        }
        KeyHierarchy keys = KeyHierarchy.random();
        control.submit(ControlMachine.SCOPE,
                keys.found(identity.cluster(), secret, rootKey, config.rootKey() == null, Instant.now()).encode());
        return keys;
    }

    private void checkOurs(String group, @Nullable Id owner) throws StartException {
        if (owner == null && identity.founded()) {
            throw new StartException("The " + group + " state is missing from " + folder.metadata() + ": restore it");
        }
        if (owner != null && !owner.equals(identity.cluster())) {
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
