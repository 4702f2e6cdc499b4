package io.skerry.server.control;

import static io.skerry.server.control.ControlEdit.require;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.api.file.Export;
import io.skerry.api.file.FileLimits;
import io.skerry.api.file.Subnet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The commands about exports. Each names its bucket's id too, so that none reaches a later bucket of that name. */
final class Exports {
    private static final Comparator<Subnet> NARROWEST_FIRST = Comparator.comparingInt(Subnet::prefixBits).reversed()
            .thenComparing(network -> network.address().getAddress(), Arrays::compareUnsigned);

    private final ControlEdit edit;

    Exports(ControlEdit edit) {
        this.edit = edit;
    }

    void add(long bucketId, Export export) {
        BucketRecord bucket = new Buckets(edit).existing(export.bucket(), bucketId);
        List<Export> exports = new ArrayList<>(exportsOf(bucket));
        exports.removeIf(old -> old.network().equals(export.network()));
        exports.add(export);
        exports.sort(Comparator.comparing(Export::network, NARROWEST_FIRST));
        require(exports.size() <= FileLimits.EXPORTS,
                "The bucket " + bucket.name() + " has " + FileLimits.EXPORTS + " exports, which is the limit");
        replace(bucket, exports);
    }

    void remove(String name, long bucketId, @Nullable Subnet network) {
        BucketRecord bucket = new Buckets(edit).existing(name, bucketId);
        List<Export> exports = new ArrayList<>(exportsOf(bucket));
        if (!exports.removeIf(export -> network == null || export.network().equals(network))) {
            throw new StoreException(Refusal.NO_SUCH_EXPORT,
                    "The bucket " + name + " is not exported" + (network == null ? "" : " to " + network));
        }
        replace(bucket, exports);
    }

    void forget(BucketRecord bucket) {
        if (!exportsOf(bucket).isEmpty()) {
            replace(bucket, List.of());
        }
    }

    private void replace(BucketRecord bucket, List<Export> exports) {
        require(edit.add(Tally.EXPORTS, exports.size() - exportsOf(bucket).size()) <= FileLimits.CLUSTER_EXPORTS,
                "The cluster has " + FileLimits.CLUSTER_EXPORTS + " exports, which is the limit");
        edit.add(Tally.EXPORT_CHANGES, 1);
        byte[] key = ControlKeys.exports(bucket.name());
        if (exports.isEmpty()) {
            edit.delete(key);
        } else {
            edit.put(key, new ExportsRecord(bucket.id(), bucket.name(), exports), ExportsRecord::write);
        }
    }

    private List<Export> exportsOf(BucketRecord bucket) {
        ExportsRecord record = edit.view.exportsOf(bucket.name());
        return record == null ? List.of() : record.exports();
    }
}
