package io.skerry.server.namespace;

import io.skerry.api.ObjectStatus;
import io.skerry.api.access.Grant;
import io.skerry.api.access.Grantee;
import io.skerry.api.access.Permission;
import io.skerry.api.setting.Encryption;
import io.skerry.api.setting.ObjectLock;
import io.skerry.api.setting.Quota;
import io.skerry.api.setting.Retention;
import io.skerry.api.setting.StorageClass;
import io.skerry.api.setting.Versioning;
import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import java.util.List;
import java.util.Map;

/** Writes and reads the settings of buckets and objects. */
public final class SettingCodec {
    private SettingCodec() {}

    public static void writeTags(Map<String, String> tags, Encoder out) {
        ValueCodec.writePairs(tags, out);
    }

    public static Map<String, String> readTags(Decoder in) {
        return Map.copyOf(ValueCodec.readPairs(in));
    }

    public static void writeGrants(List<Grant> grants, Encoder out) {
        out.list(grants, (grant, to) -> to.named(grant.grantee().kind()).text(grant.grantee().tenant())
                .named(grant.permission()));
    }

    public static List<Grant> readGrants(Decoder in) {
        return in.list(from -> new Grant(new Grantee(from.named(Grantee.Kind.class), from.text()),
                from.named(Permission.class)));
    }

    public static void writeEncryption(Encryption encryption, Encoder out) {
        out.named(encryption.kind()).text(encryption.keyName());
    }

    public static Encryption readEncryption(Decoder in) {
        return new Encryption(in.named(Encryption.Kind.class), in.text());
    }

    static void writeRetention(Retention retention, Encoder out) {
        out.named(retention.mode()).time(retention.until());
    }

    static Retention readRetention(Decoder in) {
        return new Retention(in.named(Retention.Mode.class), in.time());
    }

    static Versioning readVersioning(Decoder in) {
        return in.named(Versioning.class);
    }

    static void writeLock(ObjectLock lock, Encoder out) {
        out.optional(lock.mode(), (value, to) -> to.named(value)).number(lock.days()).number(lock.years());
    }

    static ObjectLock readLock(Decoder in) {
        return new ObjectLock(in.optional(from -> from.named(Retention.Mode.class)), in.count(), in.count());
    }

    static void writeQuota(Quota quota, Encoder out) {
        out.number(quota.bytes()).number(quota.objects());
    }

    static Quota readQuota(Decoder in) {
        return new Quota(in.number(), in.number());
    }

    static void writeStatus(ObjectStatus status, Encoder out) {
        boolean any = !status.equals(ObjectStatus.PLAIN);
        out.flag(any);
        if (any) {
            out.optionalText(status.version())
                    .optionalText(status.owner()).named(status.storageClass())
                    .with(status.encryption(), SettingCodec::writeEncryption);
        }
    }

    /** As much as a listing shows. */
    static ObjectStatus readStatus(Decoder in) {
        return !in.flag()
                ? ObjectStatus.PLAIN
                : new ObjectStatus(in.optional(Decoder::text), in.optional(Decoder::text),
                        in.named(StorageClass.class), readEncryption(in), 0, null, false, null);
    }
}
