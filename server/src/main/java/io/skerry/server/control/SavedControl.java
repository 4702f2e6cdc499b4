package io.skerry.server.control;

import io.skerry.api.BucketOption;
import io.skerry.api.file.Export;
import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import io.skerry.server.codec.FormatException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/**
 * What a backup keeps of the control state, from one moment. Its keys are wrapped as they were in the cluster, so it
 * takes the cluster secret of that moment to open them.
 */
public record SavedControl(ClusterRecord cluster, long lastBucket, List<String> destroyedTenants,
        List<TenantRecord> tenants,
        List<AccessKeyRecord> accessKeys, List<NamedKeyRecord> namedKeys, List<SavedBucket> buckets) {

    public record SavedBucket(BucketRecord record, List<Option> options, List<Export> exports) {}

    @SuppressWarnings("ArrayRecordComponent")
    public record Option(int code, byte[] value) {}

    /** A tenant whose destruction is past the point of no return counts as destroyed. */
    public static SavedControl of(ControlView view, List<String> destroyedTenants) {
        Set<String> destroyed = new TreeSet<>(destroyedTenants);
        for (TenantRecord tenant : view.tenants()) {
            if (tenant.destruction() != null && tenant.destruction().phase() == Destruction.Phase.DESTROYING) {
                destroyed.add(tenant.name());
            }
        }
        List<TenantRecord> tenants = view.tenants().stream().filter(tenant -> !destroyed.contains(tenant.name()))
                .toList();
        return new SavedControl(Objects.requireNonNull(view.cluster()), view.tally(Tally.LAST_BUCKET),
                List.copyOf(destroyed), tenants,
                view.accessKeys().stream().filter(key -> !destroyed.contains(key.tenant())).toList(),
                tenants.stream().flatMap(tenant -> view.namedKeysOf(tenant.name()).stream()).toList(),
                view.buckets().stream().filter(bucket -> !destroyed.contains(bucket.tenant()))
                        .map(bucket -> save(bucket, view)).toList());
    }

    public TenantRecord tenant(String name) {
        return tenants.stream().filter(tenant -> tenant.name().equals(name)).findAny()
                .orElseThrow(() -> new FormatException("A backup lacks the tenant " + name));
    }

    /** Just what it takes to restore one bucket. */
    public SavedControl only(SavedBucket bucket) {
        return new SavedControl(cluster, lastBucket, List.of(), List.of(tenant(bucket.record().tenant())), List.of(),
                List.of(),
                List.of(bucket));
    }

    public SavedControl withBuckets(List<SavedBucket> kept) {
        return new SavedControl(cluster, lastBucket, destroyedTenants, tenants, accessKeys, namedKeys, kept);
    }

    /** Just the cluster's own keys. */
    public SavedControl lock() {
        return new SavedControl(cluster, 0, List.of(), List.of(), List.of(), List.of(), List.of());
    }

    public byte[] encode() {
        return new Encoder().with(cluster, ClusterRecord::write).number(lastBucket)
                .texts(destroyedTenants).list(tenants, TenantRecord::write)
                .list(accessKeys, AccessKeyRecord::write).list(namedKeys, NamedKeyRecord::write)
                .list(buckets, (bucket, out) -> out.with(bucket.record(), BucketRecord::write)
                        .list(bucket.options(), (option, to) -> to.tag(option.code()).bytes(option.value()))
                        .list(bucket.exports(), Values::writeTerms))
                .toBytes();
    }

    public static SavedControl decode(byte[] saved) {
        Decoder in = new Decoder(saved);
        return new SavedControl(ClusterRecord.read(in), in.number(), in.list(Decoder::text),
                in.list(TenantRecord::read),
                in.list(AccessKeyRecord::read), in.list(NamedKeyRecord::read), in.list(SavedControl::readBucket));
    }

    private static SavedBucket readBucket(Decoder in) {
        BucketRecord record = BucketRecord.read(in);
        return new SavedBucket(record, in.list(from -> new Option(from.tag(), from.bytes())),
                in.list(from -> Values.readTerms(record.name(), from)));
    }

    private static SavedBucket save(BucketRecord bucket, ControlView view) {
        List<Option> options = new ArrayList<>();
        for (BucketOption<?> option : BucketOption.ALL) {
            byte[] value = view.option(bucket.id(), option.code());
            if (value != null) {
                options.add(new Option(option.code(), value));
            }
        }
        ExportsRecord exports = view.exportsOf(bucket.name());
        return new SavedBucket(bucket, options, exports == null ? List.of() : exports.exports());
    }
}
