package io.skerry.server.control;

import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;

/** The latest scrub that was asked for. Each bucket's row says how far it has got with it. */
public record ScrubRecord(long number, long startedMillis) {
    private static final int FORMAT = 1;

    void write(Encoder out) {
        out.tag(FORMAT).number(number).number(startedMillis);
    }

    static ScrubRecord read(Decoder in) {
        in.version("scrub row", FORMAT);
        return new ScrubRecord(in.number(), in.number());
    }
}
