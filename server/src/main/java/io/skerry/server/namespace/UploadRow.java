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
 */
public record UploadRow(String key, Id id, long created, ObjectMetadata metadata, @Nullable ChecksumPlan plan) {
    private static final int FORMAT = 1;

    public UploadInfo info() {
        return new UploadInfo(key, id.toString(), Instant.ofEpochSecond(0, created), plan);
    }

    void write(Encoder out) {
        out.tag(FORMAT).text(key).id(id).fixed(created).with(metadata, ValueCodec::writeMetadata)
                .optional(plan, ValueCodec::writePlan);
    }

    static UploadRow read(Decoder in) {
        in.version("upload row", FORMAT);
        return new UploadRow(in.text(), in.id(), in.fixed(), ValueCodec.readMetadata(in),
                in.optional(ValueCodec::readPlan));
    }
}
