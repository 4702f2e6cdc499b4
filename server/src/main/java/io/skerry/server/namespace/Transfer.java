package io.skerry.server.namespace;

import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import org.jspecify.annotations.Nullable;

/**
 * How far the rows of an arriving bucket have been copied: first all of them, then those that its journal names.
 *
 * @param step counts the pages taken. Only a page that was read for this step is taken next, so none overtakes another.
 * @param copyFrom the key to go on from, or null once all rows have been copied
 */
@SuppressWarnings("ArrayRecordComponent")
public record Transfer(long step, byte @Nullable [] copyFrom, long journalFrom) {
    static final Transfer START = new Transfer(0, Bytes.EMPTY, 0);

    void write(Encoder out) {
        out.number(step).optional(copyFrom, (key, to) -> to.bytes(key)).number(journalFrom);
    }

    static Transfer read(Decoder in) {
        return new Transfer(in.number(), in.optional(Decoder::bytes), in.number());
    }
}
