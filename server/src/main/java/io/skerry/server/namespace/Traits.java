package io.skerry.server.namespace;

import io.skerry.api.ObjectStatus;
import io.skerry.api.access.Grant;
import io.skerry.api.setting.Encryption;
import io.skerry.api.setting.Retention;
import io.skerry.api.setting.StorageClass;
import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What an object has besides its bytes and metadata.
 *
 * @param owner null for the bucket's tenant
 * @param grants null if only the owner has one
 * @param keyId of the key that {@code encryption} stands for, or 0 for the bucket's
 */
public record Traits(@Nullable String owner, @Nullable List<Grant> grants, Map<String, String> tags,
        @Nullable Retention retention, boolean legalHold, Encryption encryption, long keyId,
        StorageClass storageClass) {
    public static final Traits NONE = new Traits(null, null, Map.of(), null, false, Encryption.BUCKET, 0,
            StorageClass.STANDARD);

    public Traits withGrants(@Nullable List<Grant> value) {
        return new Traits(owner, value, tags, retention, legalHold, encryption, keyId, storageClass);
    }

    public Traits withTags(Map<String, String> value) {
        return new Traits(owner, grants, value, retention, legalHold, encryption, keyId, storageClass);
    }

    public Traits withRetention(@Nullable Retention value) {
        return new Traits(owner, grants, tags, value, legalHold, encryption, keyId, storageClass);
    }

    public Traits withLegalHold(boolean value) {
        return new Traits(owner, grants, tags, retention, value, encryption, keyId, storageClass);
    }

    Traits withStorageClass(StorageClass value) {
        return value == storageClass
                ? this
                : new Traits(owner, grants, tags, retention, legalHold, encryption, keyId, value);
    }

    /** What a listing shows. */
    ObjectStatus summary(@Nullable String version) {
        return version == null && equals(NONE)
                ? ObjectStatus.PLAIN
                : new ObjectStatus(version, owner, storageClass, encryption, 0, null, false, null);
    }

    void write(Encoder out) {
        boolean any = !equals(NONE);
        out.flag(any);
        if (any) {
            out.optionalText(owner).optional(grants, SettingCodec::writeGrants)
                    .with(tags, ValueCodec::writePairs).optional(retention, SettingCodec::writeRetention)
                    .flag(legalHold).with(encryption, SettingCodec::writeEncryption).number(keyId)
                    .named(storageClass);
        }
    }

    static Traits read(Decoder in) {
        return !in.flag()
                ? NONE
                : new Traits(in.optional(Decoder::text), in.optional(SettingCodec::readGrants),
                        ValueCodec.readPairs(in), in.optional(SettingCodec::readRetention), in.flag(),
                        SettingCodec.readEncryption(in), in.number(), in.named(StorageClass.class));
    }
}
