package io.skerry.client.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.skerry.api.BucketInfo;
import io.skerry.api.BucketSettings;
import io.skerry.api.ClusterStatus;
import io.skerry.api.Credentials;
import io.skerry.api.KeyInfo;
import io.skerry.api.NodeStatus;
import java.time.Instant;

/** The layout of each value. */
final class Codecs {
    static final Codec<None> NONE = new Codec<>((none, out) -> {}, in -> None.NONE);

    static final Codec<String> TEXT = new Codec<>(Codecs::writeText, Codecs::readText);

    static final Codec<Instant> TIME = new Codec<>(
            (time, out) -> out.writeLong(time.toEpochMilli()),
            in -> Instant.ofEpochMilli(in.readLong()));

    static final Codec<Credentials> CREDENTIALS = new Codec<>((credentials, out) -> {
        TEXT.write(credentials.accessKey(), out);
        TEXT.write(credentials.secretKey(), out);
    }, in -> new Credentials(TEXT.read(in), TEXT.read(in)));

    static final Codec<KeyInfo> KEY = new Codec<>((key, out) -> {
        TEXT.write(key.accessKey(), out);
        TEXT.write(key.tenant(), out);
        out.writeBoolean(key.root());
        TIME.write(key.created(), out);
    }, in -> new KeyInfo(TEXT.read(in), TEXT.read(in), in.readBoolean(), TIME.read(in)));

    static final Codec<NodeStatus> NODE = new Codec<>((node, out) -> {
        TEXT.write(node.id(), out);
        TEXT.write(node.address(), out);
        TEXT.write(node.zone(), out);
        out.writeBoolean(node.up()).writeLong(node.usedBytes()).writeLong(node.freeBytes());
    }, in -> new NodeStatus(TEXT.read(in), TEXT.read(in), TEXT.read(in), in.readBoolean(), in.readLong(),
            in.readLong()));

    static final Codec<ClusterStatus> CLUSTER = new Codec<>((cluster, out) -> {
        TEXT.write(cluster.clusterId(), out);
        NODE.list().write(cluster.nodes(), out);
        TEXT.list().write(cluster.problems(), out);
    }, in -> new ClusterStatus(TEXT.read(in), NODE.list().read(in), TEXT.list().read(in)));

    static final Codec<BucketSettings> SETTINGS = new Codec<>(
            (settings, out) -> out.writeBoolean(settings.dedup()),
            in -> new BucketSettings(in.readBoolean()));

    static final Codec<NewBucket> NEW_BUCKET = new Codec<>((bucket, out) -> {
        TEXT.write(bucket.name(), out);
        SETTINGS.write(bucket.settings(), out);
    }, in -> new NewBucket(TEXT.read(in), SETTINGS.read(in)));

    static final Codec<BucketInfo> BUCKET = new Codec<>((bucket, out) -> {
        TEXT.write(bucket.name(), out);
        TEXT.write(bucket.tenant(), out);
        TIME.write(bucket.created(), out);
        SETTINGS.write(bucket.settings(), out);
        out.writeLong(bucket.objects()).writeLong(bucket.bytes());
    }, in -> new BucketInfo(TEXT.read(in), TEXT.read(in), TIME.read(in), SETTINGS.read(in), in.readLong(),
            in.readLong()));

    private Codecs() {}

    /** Bytes of a length that both ends know. */
    static Codec<byte[]> bytes(int length) {
        return new Codec<>((bytes, out) -> out.writeBytes(bytes), in -> ByteBufUtil.getBytes(in.readSlice(length)));
    }

    private static void writeText(String text, ByteBuf out) {
        byte[] bytes = text.getBytes(UTF_8);
        out.writeInt(bytes.length).writeBytes(bytes);
    }

    private static String readText(ByteBuf in) {
        ByteBuf bytes = in.readSlice(Codec.readCount(in));
        if (!ByteBufUtil.isText(bytes, UTF_8)) {
            throw new WireException("a text is not UTF-8");
        }
        return bytes.toString(UTF_8);
    }
}
