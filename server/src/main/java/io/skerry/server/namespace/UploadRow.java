package io.skerry.server.namespace;

import io.skerry.api.ChecksumPlan;
import io.skerry.api.ObjectMetadata;
import io.skerry.api.UploadInfo;
import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import io.skerry.server.codec.Id;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An unfinished multipart upload.
 *
 * @param id the bucket's id and a number from its counter
 * @param cannedAcl the one that it was created with, which policies may ask about for each part
 * @param bytes in all of its parts
 */
public record UploadRow(String key, Id id, long created, ObjectMetadata metadata, @Nullable ChecksumPlan plan,
        Traits traits, @Nullable String cannedAcl, long bytes) {
    private static final int FORMAT = 1;

    public static UploadRow of(ShardCommand.CreateUpload command, Id id, long now) {
        return new UploadRow(command.key(), id, now, command.metadata(), command.plan(), command.traits(),
                command.cannedAcl(), 0);
    }

    public UploadInfo info() {
        return new UploadInfo(key, id.toString(), Instant.ofEpochSecond(0, created), plan, traits.owner(),
                traits.storageClass(), traits.encryption());
    }

    UploadRow grownBy(long added) {
        return new UploadRow(key, id, created, metadata, plan, traits, cannedAcl, bytes + added);
    }

    void write(Encoder out) {
        out.tag(FORMAT).text(key).id(id).fixed(created).with(metadata, ValueCodec::writeMetadata)
                .optional(plan, ValueCodec::writePlan).with(traits, Traits::write)
                .optionalText(cannedAcl).number(bytes);
    }

    static UploadRow read(Decoder in) {
        in.version("upload row", FORMAT);
        return new UploadRow(in.text(), in.id(), in.fixed(), ValueCodec.readMetadata(in),
                in.optional(ValueCodec::readPlan), Traits.read(in), in.optional(Decoder::text), in.number());
    }
}
