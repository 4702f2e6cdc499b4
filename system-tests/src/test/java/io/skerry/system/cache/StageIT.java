package io.skerry.system.cache;

import static io.skerry.system.Randoms.noise;
import static io.skerry.system.Randoms.seeded;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import io.skerry.api.BodyOptions;
import io.skerry.api.BucketSettings;
import io.skerry.api.Expected;
import io.skerry.api.ObjectInfo;
import io.skerry.api.ObjectMetadata;
import io.skerry.api.ObjectReader;
import io.skerry.api.Precondition;
import io.skerry.api.Store;
import io.skerry.api.Writer;
import io.skerry.client.Endpoint;
import io.skerry.client.SkerryClient;
import io.skerry.client.cache.CacheOptions;
import io.skerry.client.cache.ClientCache;
import io.skerry.system.process.RunningNode;
import io.skerry.system.process.SandboxedTest;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class StageIT extends SandboxedTest {
    @Test
    void stagedDataIsReadWithoutTheServerAndWhatCannotBeStagedIsExplained() throws Exception {
        Random random = seeded();
        user = user.withKey(ROOT);
        RunningNode node = user.server();
        Map<String, byte[]> objects = Map.of("set/large", noise(random, (33 << 20) + 1), "set/a/small",
                noise(random, 10), "set/empty", new byte[0]);
        Path folder = user.path("cache");
        String dir = "--cache-dir=" + folder;
        try (SkerryClient client = new SkerryClient(List.of(Endpoint.parse(node.endpoint())), ROOT)) {
            client.buckets().create("data", BucketSettings.DEFAULT);
            objects.forEach((key, bytes) -> put(client, key, bytes));
            put(client, "other", new byte[5]);

            user.skerry("stage", "skerry://data/set/", dir, "--cache-size=32M")
                    .assertOneLineFailure(1, "does not fit", "--cache-size 35M");
            JsonObject first = user.skerry("stage", "skerry://data/set/", dir, "--cache-size=35M", "--json").json()
                    .getAsJsonObject();
            assertThat(first).hasToString("{\"objects\":3,\"bytes\":34603019,\"fetchedBytes\":34603019}");
            assertThat(Files.size(folder.resolve("skerry.cache"))).isLessThanOrEqualTo(35 << 20);

            Meter meter = new Meter();
            try (ClientCache cache = ClientCache.open(CacheOptions.DEFAULT.withDisk(folder), ROOT.secretKey())) {
                for (String key : objects.keySet()) {
                    ByteArrayOutputStream out = new ByteArrayOutputStream();
                    try (ObjectReader reader = cache.over(meter.over(client), client.clusterId()).objects()
                            .open("data", key)) {
                        reader.transferTo(0, reader.info().size(), out);
                    }
                    assertThat(Arrays.equals(out.toByteArray(), objects.get(key))).as(key).isTrue();
                }
            }
            assertThat(meter.take()).isZero();
        }
        assertThat(user.skerry("stage", "skerry://data/set/a", dir).ok()).contains("1 object", "0 B had to be fetched");
        user.skerry("stage", "skerry://data/none", dir).assertOneLineFailure(1, "No key starts with");
        user.skerry("stage", "skerry://data/", "--cache-dir=" + folder.resolve("skerry.cache/beneath"))
                .assertOneLineFailure(1, "cannot be used");
        user.skerry("stage", "skerry://data/", "--cache-size=1K").assertOneLineFailure(2, "--cache-size");
    }

    private static void put(Store store, String key, byte[] bytes) {
        try (Writer<ObjectInfo> writer = store.objects().put("data", key, ObjectMetadata.EMPTY, Precondition.NONE,
                new BodyOptions(bytes.length, false, null))) {
            writer.write(ByteBuffer.wrap(bytes));
            writer.commit(Expected.NOTHING);
        }
    }
}
