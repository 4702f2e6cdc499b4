package io.skerry.client.wire;

import io.netty.buffer.ByteBuf;
import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import java.util.Objects;

/** The body of an answer: a result, or a refusal. */
public final class Outcome {
    private static final int RESULT = 0;
    private static final int REFUSAL = 1;

    private Outcome() {}

    static <T> void writeResult(Codec<T> codec, T result, ByteBuf out) {
        codec.write(result, out.writeByte(RESULT));
    }

    /** A refusal travels by name, so that the order of {@link Refusal} is no part of the protocol. */
    public static void writeRefusal(StoreException refusal, ByteBuf out) {
        out.writeByte(REFUSAL);
        Codecs.TEXT.write(refusal.refusal().name(), out);
        Codecs.TEXT.write(Objects.toString(refusal.getMessage(), ""), out);
    }

    /** Returns the result, or throws the refusal. */
    static <T> T read(Codec<T> codec, ByteBuf in) {
        int kind = in.isReadable() ? in.readUnsignedByte() : -1;
        return switch (kind) {
            case RESULT -> codec.readAll(in);
            case REFUSAL -> throw new StoreException(refusalNamed(Codecs.TEXT.read(in)), Codecs.TEXT.readAll(in));
            default -> throw new WireException("an answer is neither a result nor a refusal");
        };
    }

    /** Of a refusal that is newer than this build, nothing can be promised. */
    private static Refusal refusalNamed(String name) {
        try {
            return Refusal.valueOf(name);
        } catch (IllegalArgumentException e) {
            return Refusal.UNAVAILABLE;
        }
    }
}
