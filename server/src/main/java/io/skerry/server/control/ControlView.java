package io.skerry.server.control;

import static java.util.Objects.requireNonNullElse;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Id;
import io.skerry.server.kv.Cursor;
import io.skerry.server.kv.Rows;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads the control group's rows. */
public final class ControlView {
    private final Rows rows;

    public ControlView(Rows rows) {
        this.rows = rows;
    }

    /** Null until the cluster has been founded. */
    public @Nullable ClusterRecord cluster() {
        return row(ControlKeys.CLUSTER, ClusterRecord::read);
    }

    public TenantRecord tenant(String name) {
        TenantRecord tenant = row(ControlKeys.tenant(name), TenantRecord::read);
        if (tenant == null) {
            throw new StoreException(Refusal.NO_SUCH_TENANT, "There is no tenant named " + name);
        }
        return tenant;
    }

    public boolean hasTenant(String name) {
        return rows.get(ControlKeys.tenant(name)) != null;
    }

    boolean wasDestroyed(String tenant) {
        return rows.get(ControlKeys.tenantTombstone(tenant)) != null;
    }

    public List<TenantRecord> tenants() {
        return table(ControlKeys.TENANTS, TenantRecord::read);
    }

    public @Nullable NamedKeyRecord namedKey(String tenant, String name) {
        return row(ControlKeys.namedKey(tenant, name), NamedKeyRecord::read);
    }

    public List<NamedKeyRecord> namedKeysOf(String tenant) {
        return table(ControlKeys.namedKeysOf(tenant), NamedKeyRecord::read);
    }

    /** As its proposer encoded it. */
    public byte @Nullable [] option(long bucket, int code) {
        return rows.get(ControlKeys.option(bucket, code));
    }

    public @Nullable AccessKeyRecord accessKey(String accessKey) {
        return row(ControlKeys.accessKey(accessKey), AccessKeyRecord::read);
    }

    public List<AccessKeyRecord> accessKeys() {
        return table(ControlKeys.ACCESS_KEYS, AccessKeyRecord::read);
    }

    /** The cluster's own. Root keys that a restore has brought back are older. */
    public AccessKeyRecord rootKey() {
        return accessKeys().stream().filter(AccessKeyRecord::root)
                .max(Comparator.comparingLong(AccessKeyRecord::createdMillis)).orElseThrow();
    }

    public @Nullable BucketRecord bucket(String name) {
        return row(ControlKeys.bucket(name), BucketRecord::read);
    }

    public List<BucketRecord> buckets() {
        return table(ControlKeys.BUCKETS, BucketRecord::read);
    }

    /** The backup that is being restored, if one is. */
    public @Nullable String restoring() {
        return row(ControlKeys.RESTORE, Decoder::text);
    }

    /** A bucket that is half restored. Its record has no key yet. */
    public @Nullable BucketRecord reserved(String name) {
        return row(ControlKeys.reserved(name), BucketRecord::read);
    }

    public List<BucketRecord> reserved() {
        return table(ControlKeys.reserved(""), BucketRecord::read);
    }

    /** By bucket name. */
    public List<ExportsRecord> exports() {
        return table(ControlKeys.EXPORTS, ExportsRecord::read);
    }

    public @Nullable ExportsRecord exportsOf(String bucket) {
        return row(ControlKeys.exports(bucket), ExportsRecord::read);
    }

    public @Nullable LeaseRecord lease(LeaseRecord.Name name) {
        return row(ControlKeys.lease(name), LeaseRecord::read);
    }

    public List<LeaseRecord> leases() {
        return table(ControlKeys.LEASES, LeaseRecord::read);
    }

    int leasesOfAccount(Id client) {
        return table(ControlKeys.leasesOfAccount(client), _ -> true).size();
    }

    public List<LeaseRecord> leasesOf(Id client) {
        return table(ControlKeys.leasesOf(client), LeaseRecord::read);
    }

    public @Nullable NodeRecord node(Id node) {
        return row(ControlKeys.node(node), NodeRecord::read);
    }

    /** Removed ones too. */
    public List<NodeRecord> nodes() {
        return table(ControlKeys.NODES, NodeRecord::read);
    }

    public @Nullable GroupRecord group(int number) {
        return row(ControlKeys.group(number), GroupRecord::read);
    }

    public List<GroupRecord> groups() {
        return table(ControlKeys.GROUPS, GroupRecord::read);
    }

    public ScrubRecord scrub() {
        return requireNonNullElse(row(ControlKeys.SCRUB, ScrubRecord::read), new ScrubRecord(0, 0));
    }

    /** The cluster's {@link FeatureLevel}. */
    public int level() {
        return (int) tally(Tally.FEATURE_LEVEL);
    }

    public long tally(Tally tally) {
        return requireNonNullElse(row(ControlKeys.tally(tally), Decoder::number), 0L);
    }

    private <T> @Nullable T row(byte[] key, Function<Decoder, T> reader) {
        byte[] value = rows.get(key);
        return value == null ? null : reader.apply(new Decoder(value));
    }

    private <T> List<T> table(byte[] prefix, Function<Decoder, T> reader) {
        List<T> found = new ArrayList<>();
        try (Cursor cursor = rows.scanPrefix(prefix)) {
            while (cursor.next()) {
                found.add(reader.apply(new Decoder(cursor.value())));
            }
        }
        return found;
    }
}
