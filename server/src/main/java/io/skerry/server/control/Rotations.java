package io.skerry.server.control;

import static java.util.Objects.requireNonNull;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import java.util.Arrays;
import java.util.List;

/** The commands that replace keys. One that was made from keys which have changed since is PRECONDITION_FAILED. */
final class Rotations {
    private final ControlEdit edit;

    Rotations(ControlEdit edit) {
        this.edit = edit;
    }

    void replaceClusterKeys(ClusterRecord changed) {
        requireCurrent(changed.revision() == cluster().revision() + 1);
        edit.put(ControlKeys.CLUSTER, changed, ClusterRecord::write);
        edit.add(Tally.KEY_CHANGES, 1);
    }

    void beginForTenant(TenantRecord changed) {
        TenantRecord old = new Tenants(edit).lasting(changed.name());
        requireCurrent(!old.isRotating() && changed.keyId() == old.keyId() + 1);
        checkMasterKey(changed);
        save(changed);
    }

    void endForTenant(String name, long keyId) {
        TenantRecord tenant = edit.view.tenant(name);
        if (tenant.keyId() == keyId && tenant.isRotating()) {
            save(tenant.withoutFormerKey());
        }
    }

    void checkMasterKey(TenantRecord tenant) {
        requireCurrent(tenant.masterId() == cluster().master().id());
    }

    void checkTenantKey(String tenant, long keyId) {
        requireCurrent(edit.view.tenant(tenant).keyId() == keyId);
    }

    void rewrap(List<Rewrapping> rows) {
        for (Rewrapping row : rows) {
            switch (row.kind()) {
                case TENANT -> rewrapTenant(row);
                case BUCKET -> rewrapBucket(row);
                case ACCESS_KEY -> rewrapAccessKey(row);
                case NAMED_KEY -> rewrapNamedKey(row);
            }
        }
        edit.add(Tally.KEY_CHANGES, 1);
    }

    private void rewrapTenant(Rewrapping row) {
        if (edit.view.hasTenant(row.name()) && Arrays.equals(edit.view.tenant(row.name()).wrappedKey(), row.before())) {
            save(edit.view.tenant(row.name()).rewrapped(cluster().master().id(), row.after()));
        }
    }

    private void rewrapBucket(Rewrapping row) {
        BucketRecord bucket = edit.view.bucket(row.name());
        if (bucket != null && Arrays.equals(bucket.wrappedKey(), row.before())) {
            new Buckets(edit).save(bucket.rewrapped(row.after()));
        }
    }

    private void rewrapAccessKey(Rewrapping row) {
        AccessKeyRecord key = edit.view.accessKey(row.name());
        if (key != null && Arrays.equals(key.wrappedSecret(), row.before())) {
            edit.put(ControlKeys.accessKey(row.name()), key.rewrapped(row.after()), AccessKeyRecord::write);
        }
    }

    private void rewrapNamedKey(Rewrapping row) {
        NamedKeyRecord key = edit.view.namedKey(row.tenant(), row.name());
        if (key != null && Arrays.equals(key.wrappedSecret(), row.before())) {
            edit.put(ControlKeys.namedKey(row.tenant(), row.name()),
                    new NamedKeyRecord(key.tenant(), key.name(), key.id(), row.after()), NamedKeyRecord::write);
        }
    }

    private void save(TenantRecord tenant) {
        edit.put(ControlKeys.tenant(tenant.name()), tenant, TenantRecord::write);
        edit.add(Tally.KEY_CHANGES, 1);
    }

    private ClusterRecord cluster() {
        return requireNonNull(edit.view.cluster());
    }

    private static void requireCurrent(boolean holds) {
        if (!holds) {
            throw new StoreException(Refusal.PRECONDITION_FAILED, "A key has just been rotated: try again");
        }
    }
}
