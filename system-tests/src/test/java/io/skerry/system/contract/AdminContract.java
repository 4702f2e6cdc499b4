package io.skerry.system.contract;

import static io.skerry.system.Randoms.noise;
import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.Admin;
import io.skerry.api.BucketSettings;
import io.skerry.api.BucketStatus;
import io.skerry.api.ClusterStatus;
import io.skerry.api.Credentials;
import io.skerry.api.DeviceStatus;
import io.skerry.api.KeyInfo;
import io.skerry.api.NodeState;
import io.skerry.api.NodeStatus;
import io.skerry.api.Refusal;
import io.skerry.api.access.KeyTerms;
import io.skerry.api.file.Export;
import io.skerry.api.file.Subnet;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

interface AdminContract extends TenantContract {
    /** One or three. */
    int nodes();

    @Test
    default void aQuietStoreIsHealthyAndSaysWhatEachBucketSurvives() {
        put("key", noise(1, 70_000));

        ClusterStatus status = awaitHealthy();

        List<String> ids = status.nodes().stream().map(NodeStatus::id).toList();
        assertThat(status.nodes()).hasSize(nodes()).allSatisfy(node -> {
            assertThat(node.up()).isTrue();
            assertThat(node.state()).isEqualTo(NodeState.ACTIVE);
            assertThat(node.freeBytes()).isPositive();
            assertThat(node.devices()).isNotEmpty().allMatch(DeviceStatus::inService);
        });
        assertThat(status.groups()).hasSizeGreaterThan(1).allSatisfy(group -> {
            assertThat(group.voters()).containsExactlyInAnyOrderElementsOf(ids);
            assertThat(group.leader()).isIn(ids);
        });
        assertThat(status.buckets()).filteredOn(bucket -> bucket.name().equals(bucket())).singleElement()
                .extracting(BucketStatus::dataSurvives, BucketStatus::metadataSurvives)
                .containsExactly(nodes() - 1, nodes() / 2);
    }

    @Test
    default void aKeyWorksFromItsCreationToItsDeletion() {
        Credentials key = store().admin().createKey(Admin.DEFAULT_TENANT);

        assertThat(adminFor(key).status().clusterId()).isEqualTo(store().admin().status().clusterId());
        assertThat(store().admin().listKeys()).map(KeyInfo::accessKey).contains(key.accessKey()).isSorted();
        assertThat(key.toString()).doesNotContain(key.secretKey());

        store().admin().deleteKey(key.accessKey());
        assertRefused(Refusal.DENIED, () -> adminFor(key).status());
        assertRefused(Refusal.NO_SUCH_ACCESS_KEY, () -> store().admin().deleteKey(key.accessKey()));
    }

    @Test
    default void onlyTheRootKeyManagesKeysNodesAndUpkeep() {
        Credentials key = store().admin().createKey(Admin.DEFAULT_TENANT);
        Admin limited = adminFor(key);
        String node = limited.status().nodes().getFirst().id();

        assertRefused(Refusal.DENIED, () -> limited.createKey(Admin.DEFAULT_TENANT));
        assertRefused(Refusal.DENIED, limited::listKeys);
        assertRefused(Refusal.DENIED, () -> limited.changeKey(key.accessKey(), KeyTerms.NONE));
        assertRefused(Refusal.DENIED, () -> limited.createTenant("mine"));
        assertRefused(Refusal.DENIED, limited::listTenants);
        assertRefused(Refusal.DENIED, () -> limited.createNamedKey(Admin.DEFAULT_TENANT, "mine"));
        assertRefused(Refusal.DENIED, () -> limited.listNamedKeys(Admin.DEFAULT_TENANT));
        assertRefused(Refusal.DENIED, () -> limited.deleteKey(key.accessKey()));
        assertRefused(Refusal.DENIED, () -> limited.drainNode(node));
        assertRefused(Refusal.DENIED, () -> limited.resumeNode(node));
        assertRefused(Refusal.DENIED, () -> limited.removeNode(node, true));
        assertRefused(Refusal.DENIED, () -> limited.moveBucket(bucket(), 1));
        assertRefused(Refusal.DENIED, limited::startScrub);
        assertRefused(Refusal.DENIED, () -> limited.addExport(export(bucket(), "10.0.0.0/8", false)));
        assertRefused(Refusal.DENIED, limited::listExports);
        assertRefused(Refusal.DENIED, () -> limited.removeExports(bucket(), null));
        assertRefused(Refusal.DENIED, limited::nfsServers);
    }

    @Test
    default void exportsAreAddedReplacedAndRemoved() {
        Export wide = export(bucket(), "10.0.0.0/8", true);
        Export narrow = export(bucket(), "10.1.0.0/16", false);
        Export six = export(bucket(), "fd00::/64", false);
        for (Export export : List.of(export(bucket(), "10.0.0.0/8", false), narrow, six, wide)) {
            store().admin().addExport(export);
        }
        assertThat(exportsOf(bucket())).containsExactly(six, narrow, wide);

        store().admin().removeExports(bucket(), narrow.network());
        assertThat(exportsOf(bucket())).containsExactly(six, wide);
        assertRefused(Refusal.NO_SUCH_EXPORT, () -> store().admin().removeExports(bucket(), narrow.network()));

        store().admin().removeExports(bucket(), null);
        assertThat(exportsOf(bucket())).isEmpty();
        assertRefused(Refusal.NO_SUCH_EXPORT, () -> store().admin().removeExports(bucket(), null));
    }

    @Test
    default void exportsGoWithTheirBucket() {
        Export export = export(bucket(), "10.0.0.0/8", false);
        store().admin().addExport(export);

        store().buckets().delete(bucket());
        assertRefused(Refusal.NO_SUCH_BUCKET, () -> store().admin().addExport(export));
        assertRefused(Refusal.NO_SUCH_BUCKET, () -> store().admin().removeExports(bucket(), null));

        store().buckets().create(bucket(), BucketSettings.DEFAULT);
        assertThat(exportsOf(bucket())).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "no such node", "127.0.0.1:1"})
    default void anUnknownNodeIsRefused(String node) {
        assertRefused(Refusal.INVALID_ARGUMENT, () -> store().admin().drainNode(node));
        assertRefused(Refusal.INVALID_ARGUMENT, () -> store().admin().resumeNode(node));
        assertRefused(Refusal.INVALID_ARGUMENT, () -> store().admin().removeNode(node, true));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    default void aNodeInServiceIsNotRemoved(boolean force) {
        String node = store().admin().status().nodes().getLast().id();

        assertRefused(Refusal.INVALID_REQUEST, () -> store().admin().removeNode(node, force));
    }

    @Test
    default void aMoveNeedsABucketAndAShard() {
        assertRefused(Refusal.NO_SUCH_BUCKET, () -> store().admin().moveBucket(uniqueName(), 1));
        for (int shard : new int[]{-1, 0, 9999}) {
            assertRefused(Refusal.INVALID_ARGUMENT, () -> store().admin().moveBucket(bucket(), shard));
        }
    }

    @Test
    default void eachScrubHasTheNextNumber() {
        Admin admin = store().admin();
        long first = admin.startScrub();

        assertThat(admin.status().scrub().number()).isEqualTo(first);
        assertThat(store().admin().startScrub()).isEqualTo(first + 1);
    }

    @Test
    default void theRootKeyStaysAndAnUnknownTenantGetsNone() {
        Admin admin = store().admin();
        KeyInfo root = admin.listKeys().stream().filter(KeyInfo::root).findAny().orElseThrow();

        assertRefused(Refusal.INVALID_REQUEST, () -> admin.deleteKey(root.accessKey()));
        assertRefused(Refusal.NO_SUCH_TENANT, () -> admin.createKey("nobody"));
    }

    private Admin adminFor(Credentials key) {
        return storeFor(key).admin();
    }

    private List<Export> exportsOf(String bucket) {
        return store().admin().listExports().stream().filter(export -> export.bucket().equals(bucket)).toList();
    }

    private static Export export(String bucket, String network, boolean readOnly) {
        return new Export(bucket, Subnet.parse(network), readOnly, true, false);
    }
}
