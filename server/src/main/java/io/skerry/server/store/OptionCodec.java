package io.skerry.server.store;

import static java.util.Objects.requireNonNull;

import io.skerry.api.BucketOption;
import io.skerry.api.access.Acl;
import io.skerry.api.access.Ownership;
import io.skerry.api.access.PublicAccessBlock;
import io.skerry.api.setting.CorsRule;
import io.skerry.api.setting.Due;
import io.skerry.api.setting.LifecycleAction;
import io.skerry.api.setting.LifecycleFilter;
import io.skerry.api.setting.LifecycleRule;
import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import io.skerry.server.codec.FormatException;
import io.skerry.server.namespace.SettingCodec;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** The stored form of the options that the control group keeps. */
final class OptionCodec {
    private static final int FORMAT = 1;

    private record Form<T>(BiConsumer<T, Encoder> writer, Function<Decoder, T> reader) {}

    private static final Map<BucketOption<?>, Form<?>> FORMS = Map.ofEntries(
            form(BucketOption.POLICY, (text, out) -> out.text(text), Decoder::text),
            form(BucketOption.ACL, (acl, out) -> SettingCodec.writeGrants(acl.grants(), out),
                    in -> new Acl(null, SettingCodec.readGrants(in))),
            form(BucketOption.OWNERSHIP, (value, to) -> to.named(value), in -> in.named(Ownership.class)),
            form(BucketOption.PUBLIC_ACCESS_BLOCK,
                    (block, out) -> out.flag(block.blockPublicAcls()).flag(block.ignorePublicAcls())
                            .flag(block.blockPublicPolicy()).flag(block.restrictPublicBuckets()),
                    in -> new PublicAccessBlock(in.flag(), in.flag(), in.flag(), in.flag())),
            form(BucketOption.CORS, (rules, out) -> out.list(rules, OptionCodec::writeCors),
                    in -> List.copyOf(in.list(OptionCodec::readCors))),
            form(BucketOption.TAGS, SettingCodec::writeTags, SettingCodec::readTags),
            form(BucketOption.ENCRYPTION, SettingCodec::writeEncryption, SettingCodec::readEncryption),
            form(BucketOption.LIFECYCLE, (rules, out) -> out.list(rules, OptionCodec::writeRule),
                    in -> List.copyOf(in.list(OptionCodec::readRule))));

    private OptionCodec() {}

    static <T> byte[] encode(BucketOption<T> option, T value) {
        return new Encoder().tag(FORMAT).with(value, formOf(option).writer()).toBytes();
    }

    static <T> T decode(BucketOption<T> option, byte[] row) {
        return formOf(option).reader().apply(new Decoder(row).version("bucket option row", FORMAT));
    }

    static Object decode(int code, byte[] row) {
        if (code >= BucketOption.ALL.size() || !FORMS.containsKey(BucketOption.ALL.get(code))) {
            throw new FormatException(
                    "A bucket has option " + code + ", which this build does not know: run a newer Skerry");
        }
        return decode(BucketOption.ALL.get(code), row);
    }

    private static <T> Map.Entry<BucketOption<?>, Form<?>> form(BucketOption<T> option, BiConsumer<T, Encoder> writer,
            Function<Decoder, T> reader) {
        return Map.entry(option, new Form<>(writer, reader));
    }

    @SuppressWarnings("unchecked") // each was filed under an option of its own type
    private static <T> Form<T> formOf(BucketOption<T> option) {
        return (Form<T>) requireNonNull(FORMS.get(option));
    }

    private static void writeCors(CorsRule rule, Encoder out) {
        out.optionalText(rule.id());
        for (List<String> texts : List.of(rule.origins(), rule.methods(), rule.allowedHeaders(),
                rule.exposedHeaders())) {
            out.texts(texts);
        }
        out.optional(rule.maxAgeSeconds(), (seconds, to) -> to.number(seconds));
    }

    private static CorsRule readCors(Decoder in) {
        return new CorsRule(in.optional(Decoder::text), in.list(Decoder::text), in.list(Decoder::text),
                in.list(Decoder::text), in.list(Decoder::text), in.optional(Decoder::count));
    }

    private static void writeRule(LifecycleRule rule, Encoder out) {
        LifecycleFilter filter = rule.filter();
        out.text(rule.id()).flag(rule.enabled()).text(filter.prefix()).with(filter.tags(), SettingCodec::writeTags)
                .optional(filter.largerThan(), (size, to) -> to.number(size))
                .optional(filter.smallerThan(), (size, to) -> to.number(size)).flag(rule.plainPrefix())
                .list(rule.actions(), OptionCodec::writeAction);
    }

    private static LifecycleRule readRule(Decoder in) {
        return new LifecycleRule(in.text(), in.flag(), new LifecycleFilter(in.text(), SettingCodec.readTags(in),
                in.optional(Decoder::number), in.optional(Decoder::number)), in.flag(),
                in.list(OptionCodec::readAction));
    }

    private static void writeAction(LifecycleAction action, Encoder out) {
        switch (action) {
            case LifecycleAction.Expire(Due due) -> writeDue(due, out.tag(1));
            case LifecycleAction.Transition(Due due) -> writeDue(due, out.tag(2));
            case LifecycleAction.ExpireNoncurrent(int days, int keep) -> out.tag(3).number(days).number(keep);
            case LifecycleAction.TransitionNoncurrent(int days, int keep) -> out.tag(4).number(days).number(keep);
            case LifecycleAction.RemoveLoneMarkers _ -> out.tag(5);
            case LifecycleAction.AbortUploads(int days) -> out.tag(6).number(days);
        }
    }

    private static LifecycleAction readAction(Decoder in) {
        int tag = in.tag();
        return switch (tag) {
            case 1 -> new LifecycleAction.Expire(readDue(in));
            case 2 -> new LifecycleAction.Transition(readDue(in));
            case 3 -> new LifecycleAction.ExpireNoncurrent(in.count(), in.count());
            case 4 -> new LifecycleAction.TransitionNoncurrent(in.count(), in.count());
            case 5 -> new LifecycleAction.RemoveLoneMarkers();
            case 6 -> new LifecycleAction.AbortUploads(in.count());
            default -> throw new FormatException("A lifecycle rule has the unknown action " + tag);
        };
    }

    private static void writeDue(Due due, Encoder out) {
        out.number(due.days()).optional(due.date(), (value, to) -> to.time(value));
    }

    private static Due readDue(Decoder in) {
        return new Due(in.count(), in.optional(Decoder::time));
    }
}
