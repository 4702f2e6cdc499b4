package io.skerry.system.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.Admin;
import io.skerry.api.ClusterStatus;
import io.skerry.api.Credentials;
import io.skerry.api.KeyInfo;
import io.skerry.api.Refusal;
import org.junit.jupiter.api.Test;

interface AdminContract extends StoreContract {
    /** The administration as another key's holder sees it. Refuses with DENIED if the key is not accepted. */
    Admin adminFor(Credentials key);

    @Test
    default void aQuietStoreIsHealthy() {
        ClusterStatus status = store().admin().status();

        assertThat(status.problems()).isEmpty();
        assertThat(status.nodes()).isNotEmpty().allMatch(node -> node.up() && node.freeBytes() > 0);
    }

    @Test
    default void aKeyWorksFromItsCreationToItsDeletion() {
        Credentials key = store().admin().createKey(Admin.DEFAULT_TENANT);

        assertThat(adminFor(key).status().healthy()).isTrue();
        assertThat(store().admin().listKeys()).map(KeyInfo::accessKey).contains(key.accessKey()).isSorted();
        assertThat(key.toString()).doesNotContain(key.secretKey());

        store().admin().deleteKey(key.accessKey());
        assertRefused(Refusal.DENIED, () -> adminFor(key).status());
        assertRefused(Refusal.NO_SUCH_ACCESS_KEY, () -> store().admin().deleteKey(key.accessKey()));
    }

    @Test
    default void onlyTheRootKeyManagesKeys() {
        Credentials key = store().admin().createKey(Admin.DEFAULT_TENANT);
        Admin limited = adminFor(key);

        assertRefused(Refusal.DENIED, () -> limited.createKey(Admin.DEFAULT_TENANT));
        assertRefused(Refusal.DENIED, limited::listKeys);
        assertRefused(Refusal.DENIED, () -> limited.deleteKey(key.accessKey()));
    }

    @Test
    default void theRootKeyStaysAndAnUnknownTenantGetsNone() {
        Admin admin = store().admin();
        KeyInfo root = admin.listKeys().stream().filter(KeyInfo::root).findAny().orElseThrow();

        assertRefused(Refusal.INVALID_REQUEST, () -> admin.deleteKey(root.accessKey()));
        assertRefused(Refusal.NO_SUCH_TENANT, () -> admin.createKey("nobody"));
    }
}
