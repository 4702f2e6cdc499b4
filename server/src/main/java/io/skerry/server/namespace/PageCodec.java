package io.skerry.server.namespace;

import io.skerry.api.ListQuery;
import io.skerry.api.ObjectInfo;
import io.skerry.api.Page;
import io.skerry.api.UploadInfo;
import io.skerry.api.VersionInfo;
import io.skerry.api.setting.StorageClass;
import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import java.time.Duration;
import java.time.Instant;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** Writes and reads listings, for a node that asks another for one. */
final class PageCodec {
    private PageCodec() {}

    static void writeQuery(ListQuery query, Encoder out) {
        out.text(query.prefix()).text(query.delimiter()).text(query.after()).number(query.limit());
    }

    static ListQuery readQuery(Decoder in) {
        return new ListQuery(in.text(), in.text(), in.text(), in.count());
    }

    static <T> void write(Page<T> page, BiConsumer<T, Encoder> writer, Encoder out) {
        out.list(page.entries(), writer).texts(page.commonPrefixes())
                .optionalText(page.next());
    }

    static <T> Page<T> read(Decoder in, Function<Decoder, T> reader) {
        return new Page<>(in.list(reader), in.list(Decoder::text), in.optional(Decoder::text));
    }

    static void writeObject(ObjectInfo info, Encoder out) {
        out.text(info.key()).number(info.size()).text(info.etag()).with(info.modified(), PageCodec::writeTime)
                .with(info.metadata(), ValueCodec::writeMetadata).optional(info.checksum(), ValueCodec::writeChecksum)
                .number(info.parts()).with(info.status(), SettingCodec::writeStatus);
    }

    static ObjectInfo readObject(Decoder in) {
        return new ObjectInfo(in.text(), in.number(), in.text(), readTime(in), ValueCodec.readMetadata(in),
                in.optional(ValueCodec::readChecksum), in.count(), SettingCodec.readStatus(in));
    }

    static void writeVersion(VersionInfo info, Encoder out) {
        out.with(info.object(), PageCodec::writeObject).flag(info.latest()).flag(info.marker());
    }

    static VersionInfo readVersion(Decoder in) {
        return new VersionInfo(readObject(in), in.flag(), in.flag());
    }

    static void writeUpload(UploadInfo info, Encoder out) {
        out.text(info.key()).text(info.id()).with(info.created(), PageCodec::writeTime)
                .optional(info.checksum(), ValueCodec::writePlan).optionalText(info.owner())
                .named(info.storageClass())
                .with(info.encryption(), SettingCodec::writeEncryption);
    }

    static UploadInfo readUpload(Decoder in) {
        return new UploadInfo(in.text(), in.text(), readTime(in), in.optional(ValueCodec::readPlan),
                in.optional(Decoder::text), in.named(StorageClass.class), SettingCodec.readEncryption(in));
    }

    private static void writeTime(Instant time, Encoder out) {
        out.fixed(Duration.between(Instant.EPOCH, time).toNanos());
    }

    private static Instant readTime(Decoder in) {
        return Instant.ofEpochSecond(0, in.fixed());
    }
}
