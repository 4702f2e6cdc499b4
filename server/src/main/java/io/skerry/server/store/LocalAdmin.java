package io.skerry.server.store;

import io.skerry.api.Admin;
import io.skerry.api.ClusterStatus;
import io.skerry.api.Credentials;
import io.skerry.api.KeyInfo;
import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.control.AccessKeyRecord;
import io.skerry.server.control.ControlCommand;
import io.skerry.server.control.ControlView;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;

/** Status and access keys. */
final class LocalAdmin implements Admin {
    private static final int LONGEST_ACCESS_KEY = 128;

    private final Catalog catalog;
    private final Supplier<ClusterStatus> status;
    private final boolean root;

    LocalAdmin(Catalog catalog, Supplier<ClusterStatus> status, boolean root) {
        this.catalog = catalog;
        this.status = status;
        this.root = root;
    }

    @Override
    public ClusterStatus status() {
        return status.get();
    }

    @Override
    public Credentials createKey(String tenant) {
        checkRoot();
        Credentials key = AccessKeys.generate();
        byte[] wrapped = catalog.keys().wrapSecret(catalog.read(view -> view.tenant(tenant)), key);
        catalog.submit(new ControlCommand.AddAccessKey(
                new AccessKeyRecord(key.accessKey(), tenant, false, true, catalog.now().toEpochMilli(), wrapped)));
        return key;
    }

    @Override
    public List<KeyInfo> listKeys() {
        checkRoot();
        return catalog.read(ControlView::accessKeys).stream()
                .map(key -> new KeyInfo(key.accessKey(), key.tenant(), key.root(),
                        Instant.ofEpochMilli(key.createdMillis())))
                .toList();
    }

    @Override
    public void deleteKey(String accessKey) {
        checkRoot();
        if (accessKey.length() > LONGEST_ACCESS_KEY) {
            throw new StoreException(Refusal.NO_SUCH_ACCESS_KEY, "There is no such access key");
        }
        catalog.submit(new ControlCommand.RemoveAccessKey(accessKey));
    }

    private void checkRoot() {
        if (!root) {
            throw new StoreException(Refusal.DENIED, "Only the root key may manage access keys");
        }
    }
}
