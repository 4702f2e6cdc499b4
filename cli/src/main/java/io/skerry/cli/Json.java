package io.skerry.cli;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import io.skerry.api.BucketInfo;
import io.skerry.api.BucketSettings;
import io.skerry.api.BucketStatus;
import io.skerry.api.ClusterStatus;
import io.skerry.api.Credentials;
import io.skerry.api.DeviceStatus;
import io.skerry.api.GroupStatus;
import io.skerry.api.KeyInfo;
import io.skerry.api.NodeStatus;
import io.skerry.api.ObjectInfo;
import io.skerry.api.ScrubStatus;
import io.skerry.api.file.Export;
import io.skerry.api.setting.Quota;
import io.skerry.cli.transfer.Place;
import io.skerry.cli.transfer.Tally;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What {@code --json} prints. Scripts rely on these names, so they are spelt out rather than reflected. */
final class Json {
    private Json() {}

    static JsonElement status(ClusterStatus status) {
        JsonObject json = new JsonObject();
        json.addProperty("healthy", status.healthy());
        json.addProperty("clusterId", status.clusterId());
        json.add("nodes", list(status.nodes(), Json::node));
        json.add("groups", list(status.groups(), Json::group));
        json.add("buckets", list(status.buckets(), Json::bucketStatus));
        json.add("scrub", scrub(status.scrub()));
        json.add("problems", list(status.problems(), JsonPrimitive::new));
        return json;
    }

    /** A quota that the caller may not see is left out. */
    static JsonElement bucket(BucketInfo bucket, @Nullable Quota quota) {
        JsonObject json = bucket(bucket).getAsJsonObject();
        if (quota != null) {
            json.addProperty("quotaBytes", quota.bytes() == Quota.UNLIMITED ? null : quota.bytes());
            json.addProperty("quotaObjects", quota.objects() == Quota.UNLIMITED ? null : quota.objects());
        }
        return json;
    }

    static JsonElement bucket(BucketInfo bucket) {
        JsonObject json = settings(bucket.settings());
        json.addProperty("name", bucket.name());
        json.addProperty("tenant", bucket.tenant());
        json.addProperty("created", bucket.created().toString());
        json.addProperty("objects", bucket.objects());
        json.addProperty("bytes", bucket.bytes());
        return json;
    }

    static JsonElement export(Export export) {
        JsonObject json = new JsonObject();
        json.addProperty("bucket", export.bucket());
        json.addProperty("network", export.network().toString());
        json.addProperty("readOnly", export.readOnly());
        json.addProperty("rootSquash", export.rootSquash());
        json.addProperty("anyPort", export.anyPort());
        return json;
    }

    static JsonElement key(KeyInfo key, String state) {
        JsonObject json = new JsonObject();
        json.addProperty("accessKey", key.accessKey());
        json.addProperty("tenant", key.tenant());
        json.addProperty("root", key.root());
        json.addProperty("created", key.created().toString());
        json.addProperty("state", state);
        json.addProperty("expires", Objects.toString(key.terms().expires(), null));
        json.addProperty("policy", key.terms().policy());
        return json;
    }

    static JsonElement tenant(String name) {
        JsonObject json = new JsonObject();
        json.addProperty("name", name);
        return json;
    }

    static JsonElement namedKey(String name, String tenant) {
        JsonObject json = new JsonObject();
        json.addProperty("name", name);
        json.addProperty("tenant", tenant);
        return json;
    }

    static JsonElement newKey(Credentials key, String tenant) {
        JsonObject json = new JsonObject();
        json.addProperty("accessKey", key.accessKey());
        json.addProperty("secretKey", key.secretKey());
        json.addProperty("tenant", tenant);
        return json;
    }

    /** An object, or a directory, which may be one too. */
    static JsonElement entry(String bucket, String key, @Nullable ObjectInfo object) {
        JsonObject json = new JsonObject();
        json.addProperty("bucket", bucket);
        json.addProperty("key", key);
        json.addProperty("directory", key.isEmpty() || key.endsWith("/"));
        if (object != null) {
            json.addProperty("size", object.size());
            json.addProperty("modified", object.modified().toString());
            json.addProperty("etag", object.etag());
            json.add("headers", pairs(object.metadata().headers()));
            json.add("metadata", pairs(object.metadata().user()));
        }
        return json;
    }

    static JsonElement usage(String bucket, String key, long objects, long bytes) {
        JsonObject json = new JsonObject();
        json.addProperty("bucket", bucket);
        json.addProperty("key", key);
        json.addProperty("objects", objects);
        json.addProperty("bytes", bytes);
        return json;
    }

    static JsonElement transfer(Tally tally) {
        JsonObject json = new JsonObject();
        json.addProperty("copied", tally.copied.sum());
        json.addProperty("bytes", tally.bytes.sum());
        json.addProperty("renamed", tally.renamed.sum());
        json.addProperty("unchanged", tally.unchanged.sum());
        json.addProperty("deleted", tally.deleted.sum());
        json.addProperty("skipped", tally.skipped.sum());
        json.addProperty("failed", tally.failed.sum());
        return json;
    }

    static JsonElement action(String action, Place source, @Nullable Place target) {
        JsonObject json = new JsonObject();
        json.addProperty("action", action);
        json.addProperty("source", source.toString());
        json.addProperty("target", target == null ? null : target.toString());
        return json;
    }

    static <T> JsonElement list(List<T> items, Function<T, JsonElement> each) {
        JsonArray json = new JsonArray();
        items.stream().map(each).forEach(json::add);
        return json;
    }

    static JsonElement node(NodeStatus node) {
        JsonObject json = new JsonObject();
        json.addProperty("id", node.id());
        json.addProperty("address", node.address());
        json.addProperty("zone", node.zone());
        json.addProperty("up", node.up());
        json.addProperty("state", Text.word(node.state()));
        json.addProperty("usedBytes", node.usedBytes());
        json.addProperty("freeBytes", node.freeBytes());
        json.add("devices", list(node.devices(), Json::device));
        return json;
    }

    static JsonElement scrub(ScrubStatus scrub) {
        JsonObject json = new JsonObject();
        json.addProperty("number", scrub.number());
        json.addProperty("started", scrub.started().toString());
        json.addProperty("finished", scrub.finished());
        json.addProperty("progress", scrub.progress());
        json.addProperty("checkedBytes", scrub.checkedBytes());
        json.addProperty("damagedPieces", scrub.damagedPieces());
        json.addProperty("skippedPieces", scrub.skippedPieces());
        return json;
    }

    static JsonElement startedScrub(long number) {
        JsonObject json = new JsonObject();
        json.addProperty("number", number);
        return json;
    }

    private static JsonElement pairs(Map<String, String> pairs) {
        JsonObject json = new JsonObject();
        new TreeMap<>(pairs).forEach(json::addProperty);
        return json;
    }

    private static JsonElement device(DeviceStatus device) {
        JsonObject json = new JsonObject();
        json.addProperty("path", device.path());
        json.addProperty("deviceClass", device.deviceClass().toString());
        json.addProperty("inService", device.inService());
        json.addProperty("usedBytes", device.usedBytes());
        json.addProperty("freeBytes", device.freeBytes());
        return json;
    }

    private static JsonElement group(GroupStatus group) {
        JsonObject json = new JsonObject();
        json.addProperty("number", group.number());
        json.addProperty("leader", group.leader());
        json.add("voters", list(group.voters(), JsonPrimitive::new));
        json.addProperty("survives", group.survives());
        return json;
    }

    private static JsonElement bucketStatus(BucketStatus bucket) {
        JsonObject json = settings(bucket.settings());
        json.addProperty("name", bucket.name());
        json.addProperty("shard", bucket.shard());
        json.addProperty("movingTo", bucket.movingTo() == 0 ? null : bucket.movingTo());
        json.addProperty("survives", bucket.survives());
        json.addProperty("dataSurvives", bucket.dataSurvives());
        json.addProperty("metadataSurvives", bucket.metadataSurvives());
        json.addProperty("rescanned", bucket.rescanned());
        json.addProperty("repairsQueued", bucket.repairsQueued());
        return json;
    }

    private static JsonObject settings(BucketSettings settings) {
        JsonObject json = new JsonObject();
        json.addProperty("dedup", settings.dedup());
        json.addProperty("protection", settings.protection().toString());
        json.addProperty("deviceClass", settings.deviceClass().toString());
        return json;
    }
}
