package io.skerry.system.contract;

import static io.skerry.system.Randoms.noise;
import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.Admin;
import io.skerry.api.BodyOptions;
import io.skerry.api.BucketOption;
import io.skerry.api.CompletedPart;
import io.skerry.api.Expected;
import io.skerry.api.ObjectInfo;
import io.skerry.api.ObjectMetadata;
import io.skerry.api.ObjectReader;
import io.skerry.api.ObjectStore;
import io.skerry.api.PartInfo;
import io.skerry.api.Precondition;
import io.skerry.api.Refusal;
import io.skerry.api.Store;
import io.skerry.api.UploadRef;
import io.skerry.api.WriteOptions;
import io.skerry.api.setting.CustomerKey;
import io.skerry.api.setting.Encryption;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Objects under a customer's key, and under a named one. */
interface SealingContract extends VolumeContract {
    @ParameterizedTest
    @ValueSource(ints = {10, 200_000})
    default void whatACustomerKeySealsIsReadWithThatKeyAlone(int size) throws IOException {
        CustomerKey key = customerKey(1);
        byte[] body = noise(1, size);
        assertThat(put("key", body, WriteOptions.NONE.withCustomerKey(key)).etag()).isNotEqualTo(md5(body));

        assertThat(get(current("key"), key)).isEqualTo(body);
        assertThat(objects().head(current("key"), key).status().encryption()).isEqualTo(Encryption.CUSTOMER);
        assertRefused(Refusal.INVALID_REQUEST, () -> get("key"));
        assertRefused(Refusal.INVALID_REQUEST, () -> get(current("key"), customerKey(2)));
        assertRefused(Refusal.DENIED, () -> bytesOf(volume(), find(ROOT, "key"), 0, size));

        copy("key", key, "rekeyed", WriteOptions.NONE.withCustomerKey(customerKey(2)));
        copy("rekeyed", customerKey(2), "plain", WriteOptions.NONE);
        assertThat(get("plain")).isEqualTo(body);
        assertRefused(Refusal.INVALID_REQUEST, () -> get(current("plain"), key));
    }

    @Test
    default void thePartsOfAnUploadNeedItsCustomerKey() throws IOException {
        CustomerKey key = customerKey(1);
        byte[] body = noise(1, 200_000);
        put("source", body);
        Store store = store();
        String id = store.uploads()
                .create(bucket(), "key", ObjectMetadata.EMPTY, WriteOptions.NONE.withCustomerKey(key), null).id();
        UploadRef keyless = new UploadRef(bucket(), "key", id);
        UploadRef upload = new UploadRef(bucket(), "key", id, key);
        BodyOptions size = new BodyOptions(1, true, null);

        assertRefused(Refusal.INVALID_REQUEST, () -> store.uploads().putPart(keyless, 1, size));
        assertThat(send(store.uploads().putPart(upload, 1, size), new byte[1], Expected.NOTHING).encryption())
                .isEqualTo(Encryption.CUSTOMER);
        try (ObjectReader source = store.objects().open(bucket(), "source")) {
            PartInfo part = store.uploads().copyPart(upload, 2, source, 0, body.length);
            store.uploads().complete(keyless, List.of(new CompletedPart(2, part.etag(), null)), Precondition.NONE, null,
                    body.length);
        }
        assertThat(get(current("key"), key)).isEqualTo(body);
    }

    @Test
    default void aNamedKeyIsTheClustersToKeep() throws IOException {
        Encryption named = Encryption.named(uniqueName());
        WriteOptions options = WriteOptions.NONE.withEncryption(named);
        assertRefused(Refusal.NO_SUCH_NAMED_KEY, () -> put("key", text("early"), options));
        store().admin().createNamedKey(Admin.DEFAULT_TENANT, named.keyName());
        assertThat(store().admin().listNamedKeys(Admin.DEFAULT_TENANT)).contains(named.keyName());

        byte[] body = noise(1, 200_000);
        assertThat(put("key", body, options).status().encryption()).isEqualTo(named);
        assertThat(get("key")).isEqualTo(body);
        assertThat(bytesOf(volume(), find(ROOT, "key"), 0, MIB)).isEqualTo(body);
        assertThat(copy("key", null, "plain", WriteOptions.NONE).status().encryption()).isEqualTo(Encryption.BUCKET);

        setOption(BucketOption.ENCRYPTION, named);
        assertThat(copy("plain", null, "again", WriteOptions.NONE).status().encryption()).isEqualTo(named);
        assertThat(get("again")).isEqualTo(body);
    }

    private ObjectInfo copy(String from, CustomerKey customerKey, String to, WriteOptions options) {
        ObjectStore objects = objects();
        try (ObjectReader source = objects.open(current(from), customerKey)) {
            return objects.copy(source, bucket(), to, ObjectMetadata.EMPTY, options, Precondition.NONE, null);
        }
    }

    private CustomerKey customerKey(long seed) {
        return new CustomerKey(noise(seed, CustomerKey.BYTES));
    }
}
