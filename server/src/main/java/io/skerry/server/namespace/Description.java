package io.skerry.server.namespace;

import io.skerry.api.Checksum;
import io.skerry.api.ObjectMetadata;
import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import org.jspecify.annotations.Nullable;

/** What the writer of an object says about it. */
public record Description(String etag, @Nullable Checksum checksum, ObjectMetadata metadata) {
    void write(Encoder out) {
        out.text(etag).optional(checksum, ValueCodec::writeChecksum).with(metadata, ValueCodec::writeMetadata);
    }

    static Description read(Decoder in) {
        return new Description(in.text(), in.optional(ValueCodec::readChecksum), ValueCodec.readMetadata(in));
    }
}
