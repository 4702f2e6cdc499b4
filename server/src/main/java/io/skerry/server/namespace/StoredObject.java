package io.skerry.server.namespace;

import io.skerry.api.ObjectInfo;
import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import java.time.Instant;

/**
 * The part of an inode that S3 sees.
 *
 * @param written in nanoseconds since 1970. Unlike a directory's own times, it does not move with its entries.
 */
public record StoredObject(long size, long written, Description description, Content content) {
    public ObjectInfo info(String key) {
        return new ObjectInfo(key, size, description.etag(), Instant.ofEpochSecond(0, written), description.metadata(),
                description.checksum(), content instanceof Content.Parts parts ? parts.count() : 0);
    }

    void write(Encoder out) {
        out.number(size).fixed(written).with(description, Description::write).with(content, Content::write);
    }

    static StoredObject read(Decoder in) {
        return new StoredObject(in.number(), in.fixed(), Description.read(in), Content.read(in));
    }
}
