package io.skerry.client.wire;

import io.skerry.api.BucketInfo;
import io.skerry.api.BucketSettings;
import io.skerry.api.Credentials;
import io.skerry.api.DeviceClass;
import io.skerry.api.KeyInfo;
import io.skerry.api.Protection;
import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.api.access.KeyTerms;
import io.skerry.api.file.DataServer;
import io.skerry.api.file.Export;
import io.skerry.api.file.FileDefaults;
import io.skerry.api.file.Subnet;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;

/** The layout of plain values, and of what admin and bucket calls carry. */
public final class Codecs {
    static final Codec<None> NONE = new Codec<>((none, out) -> {}, in -> None.NONE);

    public static final Codec<Long> NUMBER = new Codec<>((number, out) -> out.writeLong(number), In::readLong);

    public static final Codec<String> TEXT = new Codec<>((text, out) -> out.writeText(text), In::readText);

    static final Codec<Boolean> FLAG = new Codec<>((flag, out) -> out.writeBoolean(flag), In::readBoolean);
    static final Codec<byte[]> BYTES = new Codec<>((bytes, out) -> out.writeBytes(bytes), In::readBytes);
    static final Codec<Instant> TIME = new Codec<>(
            (time, out) -> out.writeLong(time.getEpochSecond() * 1_000_000_000L + time.getNano()),
            in -> Instant.ofEpochSecond(0, in.readLong()));

    /** A time that a caller chose, which may lie beyond the year 2262, where {@link #TIME} ends. */
    static final Codec<Instant> DATE = new Codec<>(
            (date, out) -> out.writeLong(date.getEpochSecond()).writeInt(date.getNano()), Codecs::readDate);

    public static final Codec<RequestId> REQUEST = new Codec<>(
            (request, out) -> out.writeLong(request.millis()).writeLong(request.client()).writeLong(request.number()),
            in -> new RequestId(in.readLong(), in.readLong(), in.readLong()));

    public static final Codec<Member> MEMBER = new Codec<>(
            (member, out) -> out.writeText(member.id()).writeText(member.address()),
            in -> new Member(in.readText(), in.readText()));

    static final Codec<ClusterMap> CLUSTER_MAP = new Codec<>(
            (map, out) -> out.writeText(map.cluster()).writeText(map.node()).writeLong(map.millis())
                    .write(MEMBER.list(), map.members()),
            in -> new ClusterMap(in.readText(), in.readText(), in.readLong(), MEMBER.list().read(in)));

    static final Codec<BucketPlace> BUCKET_PLACE = new Codec<>(
            (place, out) -> out.writeLong(place.id()).write(MEMBER, place.leader()).writeLong(place.earliestMillis()),
            in -> new BucketPlace(in.readLong(), MEMBER.read(in), in.readLong()));

    static final Codec<Credentials> CREDENTIALS = new Codec<>((credentials, out) -> {
        TEXT.write(credentials.accessKey(), out);
        TEXT.write(credentials.secretKey(), out);
    }, in -> new Credentials(TEXT.read(in), TEXT.read(in)));

    public static final Codec<KeyTerms> TERMS = new Codec<>(
            (terms, out) -> out.writeBoolean(terms.disabled()).writeOptional(DATE, terms.expires())
                    .writeOptional(TEXT, terms.policy()),
            in -> new KeyTerms(in.readBoolean(), DATE.readOptional(in), TEXT.readOptional(in)));

    static final Codec<KeyInfo> KEY = new Codec<>((key, out) -> {
        TEXT.write(key.accessKey(), out);
        TEXT.write(key.tenant(), out);
        out.writeBoolean(key.root());
        TIME.write(key.created(), out);
        TERMS.write(key.terms(), out);
    }, in -> new KeyInfo(TEXT.read(in), TEXT.read(in), in.readBoolean(), TIME.read(in), TERMS.read(in)));

    public static final Codec<DeviceClass> DEVICE_CLASS = Codec.coded(List.of(DeviceClass.FAST, DeviceClass.BULK));

    public static final Codec<Protection> PROTECTION = new Codec<>(
            (protection, out) -> out.writeByte(protection.dataPieces()).writeByte(protection.sparePieces()),
            in -> new Protection(in.readUnsignedByte(), in.readUnsignedByte()));

    public static final Codec<BucketSettings> SETTINGS = new Codec<>((settings, out) -> {
        out.writeBoolean(settings.dedup());
        PROTECTION.write(settings.protection(), out);
        DEVICE_CLASS.write(settings.deviceClass(), out);
    }, in -> new BucketSettings(in.readBoolean(), PROTECTION.read(in), DEVICE_CLASS.read(in)));

    static final Codec<BucketInfo> BUCKET = new Codec<>((bucket, out) -> {
        TEXT.write(bucket.name(), out);
        TEXT.write(bucket.tenant(), out);
        TIME.write(bucket.created(), out);
        SETTINGS.write(bucket.settings(), out);
        out.writeLong(bucket.objects()).writeLong(bucket.bytes());
    }, in -> new BucketInfo(TEXT.read(in), TEXT.read(in), TIME.read(in), SETTINGS.read(in), in.readLong(),
            in.readLong()));

    public static final Codec<FileDefaults> FILE_DEFAULTS = new Codec<>(
            (defaults, out) -> out.writeInt(defaults.uid()).writeInt(defaults.gid()).writeInt(defaults.fileMode())
                    .writeInt(defaults.directoryMode()),
            in -> new FileDefaults(in.readInt(), in.readInt(), in.readInt(), in.readInt()));

    public static final Codec<Subnet> SUBNET = new Codec<>((network, out) -> {
        byte[] address = network.address().getAddress();
        out.writeByte(address.length).writeRaw(address).writeByte(network.prefixBits());
    }, Codecs::readSubnet);

    public static final Codec<Export> EXPORT = new Codec<>((export, out) -> {
        TEXT.write(export.bucket(), out);
        SUBNET.write(export.network(), out);
        out.writeBoolean(export.readOnly()).writeBoolean(export.rootSquash()).writeBoolean(export.anyPort());
    }, in -> new Export(TEXT.read(in), SUBNET.read(in), in.readBoolean(), in.readBoolean(), in.readBoolean()));

    static final Codec<DataServer> DATA_SERVER = new Codec<>((server, out) -> {
        TEXT.write(server.node(), out);
        TEXT.write(server.host(), out);
        out.writeShort(server.port());
    }, in -> new DataServer(TEXT.read(in), TEXT.read(in), in.readUnsignedShort()));

    private Codecs() {}

    /** Names with their values. More than {@code most} are refused unread. */
    static Codec<Map<String, String>> pairs(int most, IntFunction<StoreException> tooMany) {
        return new Codec<>((pairs, out) -> {
            out.writeInt(pairs.size());
            pairs.forEach((name, value) -> out.writeText(name).writeText(value));
        }, in -> {
            int count = in.readCount();
            if (count > most) {
                throw tooMany.apply(count);
            }
            Map<String, String> pairs = count == 0 ? Map.of() : new LinkedHashMap<>();
            for (int i = 0; i < count; i++) {
                pairs.put(in.readText(), in.readText());
            }
            return pairs;
        });
    }

    private static Instant readDate(In in) {
        try {
            return Instant.ofEpochSecond(in.readLong(), in.readInt());
        } catch (DateTimeException | ArithmeticException e) {
            throw new StoreException(Refusal.INVALID_ARGUMENT, "A date is out of range", e);
        }
    }

    private static Subnet readSubnet(In in) {
        try {
            return Subnet.of(in.readRaw(in.readUnsignedByte()), in.readUnsignedByte());
        } catch (IllegalArgumentException e) {
            throw new StoreException(Refusal.INVALID_ARGUMENT, String.valueOf(e.getMessage()), e);
        }
    }
}
