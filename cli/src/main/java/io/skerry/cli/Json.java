package io.skerry.cli;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import io.skerry.api.BucketInfo;
import io.skerry.api.ClusterStatus;
import io.skerry.api.Credentials;
import io.skerry.api.KeyInfo;
import io.skerry.api.NodeStatus;
import java.util.List;
import java.util.function.Function;

/** What {@code --json} prints. Scripts rely on these names, so they are spelt out rather than reflected. */
final class Json {
    private Json() {}

    static JsonElement status(ClusterStatus status) {
        JsonArray problems = new JsonArray();
        status.problems().forEach(problems::add);
        JsonObject json = new JsonObject();
        json.addProperty("healthy", status.healthy());
        json.addProperty("clusterId", status.clusterId());
        json.add("nodes", list(status.nodes(), Json::node));
        json.add("problems", problems);
        return json;
    }

    static JsonElement bucket(BucketInfo bucket) {
        JsonObject json = new JsonObject();
        json.addProperty("name", bucket.name());
        json.addProperty("tenant", bucket.tenant());
        json.addProperty("created", bucket.created().toString());
        json.addProperty("dedup", bucket.settings().dedup());
        json.addProperty("objects", bucket.objects());
        json.addProperty("bytes", bucket.bytes());
        return json;
    }

    static JsonElement key(KeyInfo key) {
        JsonObject json = new JsonObject();
        json.addProperty("accessKey", key.accessKey());
        json.addProperty("tenant", key.tenant());
        json.addProperty("root", key.root());
        json.addProperty("created", key.created().toString());
        return json;
    }

    static JsonElement newKey(Credentials key, String tenant) {
        JsonObject json = new JsonObject();
        json.addProperty("accessKey", key.accessKey());
        json.addProperty("secretKey", key.secretKey());
        json.addProperty("tenant", tenant);
        return json;
    }

    static <T> JsonElement list(List<T> items, Function<T, JsonElement> each) {
        JsonArray json = new JsonArray();
        items.stream().map(each).forEach(json::add);
        return json;
    }

    private static JsonElement node(NodeStatus node) {
        JsonObject json = new JsonObject();
        json.addProperty("id", node.id());
        json.addProperty("address", node.address());
        json.addProperty("zone", node.zone());
        json.addProperty("up", node.up());
        json.addProperty("usedBytes", node.usedBytes());
        json.addProperty("freeBytes", node.freeBytes());
        return json;
    }
}
