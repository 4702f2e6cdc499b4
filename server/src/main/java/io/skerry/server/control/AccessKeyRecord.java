package io.skerry.server.control;

import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;

/**
 * An access key, and its secret wrapped by its tenant's key.
 *
 * @param generated whether the store made the secret, rather than being given it
 */
@SuppressWarnings("ArrayRecordComponent")
public record AccessKeyRecord(String accessKey, String tenant, boolean root, boolean generated, long createdMillis,
        byte[] wrappedSecret) {
    private static final int FORMAT = 1;

    void write(Encoder out) {
        out.tag(FORMAT).text(accessKey).text(tenant).flag(root).flag(generated).number(createdMillis)
                .bytes(wrappedSecret);
    }

    static AccessKeyRecord read(Decoder in) {
        in.version("access key row", FORMAT);
        return new AccessKeyRecord(in.text(), in.text(), in.flag(), in.flag(), in.number(), in.bytes());
    }
}
