package io.skerry.s3.operation;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.access.Acl;
import io.skerry.api.access.Grant;
import io.skerry.api.access.Grantee;
import io.skerry.api.access.Ownership;
import io.skerry.api.access.Permission;
import io.skerry.api.access.PublicAccessBlock;
import io.skerry.api.setting.CorsRule;
import io.skerry.api.setting.Due;
import io.skerry.api.setting.Encryption;
import io.skerry.api.setting.LifecycleAction;
import io.skerry.api.setting.LifecycleFilter;
import io.skerry.api.setting.LifecycleRule;
import io.skerry.api.setting.ObjectLock;
import io.skerry.api.setting.Retention;
import io.skerry.api.setting.Versioning;
import io.skerry.s3.document.AclDocument;
import io.skerry.s3.document.BucketDocuments;
import io.skerry.s3.document.LockDocuments;
import io.skerry.s3.protocol.S3Exception;
import io.skerry.s3.xml.XmlParser;
import io.skerry.s3.xml.XmlWriter;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Every XML document that a request may have. What is read must be written so that it reads the same.
 * <p>
 * An input is the kind of document, and then its text or, with {@link #OUTLINE}, a shorter form in which any mutation
 * is well-formed: byte 0 ends an element, the other control bytes start one, and the rest are text.
 */
public final class DocumentFuzz {
    private static final int OUTLINE = 0x40;
    private static final Pattern TAG = Pattern.compile("<(/?)(\\w+)[^>]*>");
    private static final Instant MIDNIGHT = Instant.parse("2030-01-31T00:00:00Z");
    private static final Map<String, String> TAGS = Map.of("a", "1", " b&", "é");

    /** A document that no response has comes without a writer. */
    private record Kind<T>(Function<byte[], T> reading, Function<T, XmlWriter> writing, List<byte[]> seeds) {
        static <T> Kind<T> of(Function<byte[], T> reading, Function<T, XmlWriter> writing, List<T> samples) {
            return new Kind<>(reading, writing, samples.stream().map(each -> writing.apply(each).finish()).toList());
        }

        static <T> Kind<T> of(Configuration<T> configuration, List<T> samples) {
            return of(configuration.reading(), configuration.writing(), samples);
        }

        static <T> Kind<T> readOnly(Function<byte[], T> reading, XmlWriter seed) {
            return new Kind<>(reading, null, List.of(seed.finish()));
        }

        boolean accepts(byte[] document) {
            T value;
            try {
                value = reading.apply(document);
            } catch (S3Exception refused) {
                // The refusal quotes the document, and must be one itself.
                XmlParser.parse(XmlWriter.plain("Error").element("Message", refused.getMessage()).finish(), "Error");
                return false;
            }
            if (value != null && writing != null && !hasOddDate(value)) {
                assertThat(reading.apply(writing.apply(value).finish())).isEqualTo(value);
            }
            return true;
        }
    }

    private final List<Kind<?>> kinds = List.of(
            Kind.of(Configuration.OBJECT_LOCK,
                    List.of(ObjectLock.WITHOUT_DEFAULT, new ObjectLock(Retention.Mode.COMPLIANCE, 3, 0),
                            new ObjectLock(Retention.Mode.GOVERNANCE, 0, 1))),
            Kind.of(Configuration.OWNERSHIP, List.of(Ownership.values())),
            Kind.of(Configuration.BLOCK, List.of(new PublicAccessBlock(true, false, true, false))),
            Kind.of(Configuration.LIFECYCLE, lifecycles()),
            Kind.of(Configuration.CORS,
                    List.of(List.of(new CorsRule("id", List.of("https://*.example"), List.of("GET", "PUT"),
                            List.of("*"), List.of("ETag"), 60)))),
            Kind.of(Configuration.TAGS, List.of(TAGS)),
            Kind.of(Configuration.ENCRYPTION, List.of(Encryption.BUCKET, Encryption.named("key"))),
            Kind.of(AclDocument::read, AclDocument::write,
                    List.of(new Acl("owner",
                            List.of(new Grant(Grantee.EVERYONE, Permission.READ),
                                    new Grant(Grantee.tenant("other"), Permission.WRITE_ACP))))),
            Kind.of(BucketDocuments::readVersioning, BucketDocuments::writeVersioning, List.of(Versioning.values())),
            Kind.of(LockDocuments::readRetention, LockDocuments::writeRetention,
                    List.of(new Retention(Retention.Mode.GOVERNANCE, MIDNIGHT.plusMillis(500)))),
            Kind.of(LockDocuments::readLegalHold, LockDocuments::writeLegalHold, List.of(true)),
            Kind.readOnly(document -> Deletes.deletionsIn(XmlParser.parse(document, "Delete"), false),
                    XmlWriter.document("Delete").start("Object").element("Key", "a").element("VersionId", "null")
                            .element("ETag", "\"1\"")),
            Kind.readOnly(Uploads::partsIn,
                    XmlWriter.document("CompleteMultipartUpload").start("Part").element("PartNumber", 1)
                            .element("ETag", "\"1\"").element("ChecksumCRC32", "AAAAAA==")));

    /** The names of each kind's elements, the root first. */
    private final List<List<String>> names = kinds.stream()
            .map(kind -> kind.seeds().stream().flatMap(seed -> TAG.matcher(new String(seed, UTF_8)).results())
                    .map(tag -> tag.group(2)).distinct().toList())
            .toList();

    public List<byte[]> seeds() {
        List<byte[]> seeds = new ArrayList<>();
        for (int kind = 0; kind < kinds.size(); kind++) {
            List<String> own = names.get(kind);
            for (byte[] document : kinds.get(kind).seeds()) {
                String text = new String(document, UTF_8);
                seeds.add(((char) kind + text).getBytes(UTF_8));
                String outline = TAG.matcher(text.substring(text.indexOf('>', text.indexOf('\n')) + 1))
                        .replaceAll(tag -> Character.toString(tag.group(1).isEmpty() ? own.indexOf(tag.group(2)) : 0));
                seeds.add(((char) (kind | OUTLINE) + outline.replace("&quot;", "\"")).getBytes(ISO_8859_1));
            }
        }
        return seeds;
    }

    public boolean accepts(byte[] input) {
        if (input.length == 0) {
            return false;
        }
        int kind = (input[0] & (OUTLINE - 1)) % kinds.size();
        byte[] rest = Arrays.copyOfRange(input, 1, input.length);
        return kinds.get(kind).accepts((input[0] & OUTLINE) == 0 ? rest : expand(rest, names.get(kind)));
    }

    private static byte[] expand(byte[] outline, List<String> names) {
        StringBuilder document = new StringBuilder("<" + names.getFirst() + ">");
        Deque<String> open = new ArrayDeque<>();
        for (char next : new String(outline, ISO_8859_1).toCharArray()) {
            if (next == 0) {
                document.append(requireNonNullElse(open.poll(), ""));
            } else if (next < ' ') {
                String name = names.get(next % names.size());
                document.append('<').append(name).append('>');
                open.push("</" + name + ">");
            } else {
                document.append(next == 0x7F ? "\n" : next == '<' || next == '&' ? "&#" + (int) next + ";" : next);
            }
        }
        return (document + String.join("", open) + "</" + names.getFirst() + ">").getBytes(UTF_8);
    }

    /** The store refuses a rule whose date is no midnight, so none is ever written. */
    private static boolean hasOddDate(Object value) {
        return value instanceof List<?> list && list.stream()
                .flatMap(item -> item instanceof LifecycleRule rule ? rule.actions().stream() : Stream.empty())
                .map(action -> switch (action) {
                    case LifecycleAction.Expire(Due due) -> due.date();
                    case LifecycleAction.Transition(Due due) -> due.date();
                    default -> null;
                }).anyMatch(date -> date != null && !date.equals(date.truncatedTo(ChronoUnit.SECONDS)));
    }

    private static List<List<LifecycleRule>> lifecycles() {
        return List.of(
                List.of(LifecycleRule.of("all", new LifecycleFilter("logs/", TAGS, 1L, 99L),
                        new LifecycleAction.Expire(Due.on(MIDNIGHT)), new LifecycleAction.Transition(Due.after(3)),
                        new LifecycleAction.ExpireNoncurrent(9, 2), new LifecycleAction.TransitionNoncurrent(5, 1),
                        new LifecycleAction.AbortUploads(7))),
                List.of(LifecycleRule.of("dated", LifecycleFilter.ALL, new LifecycleAction.Expire(Due.on(MIDNIGHT)))),
                List.of(new LifecycleRule("old", false, LifecycleFilter.under("a"), true,
                        List.of(new LifecycleAction.RemoveLoneMarkers()))));
    }
}
