package io.skerry.server.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.skerry.api.BucketOption;
import io.skerry.api.BucketSettings;
import io.skerry.api.StoreException;
import io.skerry.server.codec.FormatException;
import io.skerry.server.codec.Id;
import io.skerry.server.control.BucketRecord;
import io.skerry.server.control.ClusterRecord;
import io.skerry.server.control.SavedControl;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LocalBackupsTest {
    private final ClusterRecord cluster = new ClusterRecord(new Id(1, 2),
            new ClusterRecord.MasterKey(1, new byte[0], new byte[0], null), new byte[0], new byte[0], 0, 0);

    private byte[] controlWith(int code, byte[] value) {
        BucketRecord bucket = new BucketRecord(1, "bucket", "tenant", 0, new byte[0], BucketSettings.DEFAULT, 0,
                BucketRecord.Home.in(1));
        return new SavedControl(cluster, 1, List.of(), List.of(), List.of(), List.of(),
                List.of(new SavedControl.SavedBucket(bucket, List.of(new SavedControl.Option(code, value)), List.of())))
                .encode();
    }

    @Test
    void anOptionThatNodesCouldNotReadIsNotRestored() {
        int tags = BucketOption.TAGS.code();
        assertThat(LocalBackups.controlIn(controlWith(tags, OptionCodec.encode(BucketOption.TAGS, Map.of()))).buckets())
                .hasSize(1);
        for (byte[] control : List.of(controlWith(tags, new byte[]{2, 0}), controlWith(99, new byte[]{1}))) {
            assertThatThrownBy(() -> LocalBackups.controlIn(control)).isInstanceOf(StoreException.class)
                    .hasMessageContaining("run a newer Skerry");
        }
        byte[] policy = controlWith(BucketOption.POLICY.code(), OptionCodec.encode(BucketOption.POLICY, "{}"));
        assertThatThrownBy(() -> LocalBackups.controlIn(policy)).isInstanceOf(StoreException.class)
                .hasMessageContaining("Statement is missing");
    }

    @Test
    void keysWithoutASaltAreDamaged() {
        assertThatThrownBy(() -> KeyHierarchy.unlock(cluster, "a secret")).isInstanceOf(FormatException.class);
    }
}
