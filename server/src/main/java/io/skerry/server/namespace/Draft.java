package io.skerry.server.namespace;

import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import java.util.List;

/**
 * A body that is ready to be published.
 *
 * @param tail its last references, which the shard has not counted yet. Any before them are in a staged stream.
 */
public record Draft(long size, Content content, List<Reference> tail) {
    void write(Encoder out) {
        out.number(size).with(content, Content::write).list(tail, Reference::write);
    }

    static Draft read(Decoder in) {
        return new Draft(in.number(), Content.read(in), in.list(Reference::read));
    }
}
