package io.skerry.server.access;

import io.skerry.api.gateway.Facts;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The bucket {@code b} of the tenant {@code acme}, and short ways to write its policies, in single quotes. */
final class Samples {
    static final InstantSource CLOCK = InstantSource.fixed(Instant.parse("2030-01-02T03:04:05Z"));
    static final Principal OWNER = new Principal(false, "acme", "OWNER", null, null);
    static final Principal OTHER = new Principal(false, "other", "OTHER", null, null);

    private Samples() {}

    static String document(String statements) {
        return ("{'Version':'2012-10-17','Statement':[" + statements + "]}").replace('\'', '"');
    }

    /**
     * From statements such as {@code Allow GetObject b/* to other}, between semicolons. {@code !} makes a {@code Not}
     * form, a principal in capitals is a key of acme, and JSON after {@code if} is a condition.
     */
    static String spelt(String statements) {
        List<String> json = new ArrayList<>();
        for (String statement : statements.split("; ", -1)) {
            String[] halves = statement.split(" if ", 2);
            String[] words = halves[0].split(" ", -1);
            String principal = words.length == 3
                    ? ""
                    : "," + clause("Principal", words[4], "{'AWS':[%s]}",
                            name -> name.matches("[A-Z]+") ? "arn:aws:iam::acme:user/" + name : name);
            json.add("{'Effect':'" + words[0] + "',"
                    + clause("Action", words[1], "[%s]",
                            name -> name.equals("*") || name.contains(":") ? name : "s3:" + name)
                    + ","
                    + clause("Resource", words[2], "[%s]",
                            name -> name.equals("*") || name.startsWith("arn:") ? name : "arn:aws:s3:::" + name)
                    + principal + (halves.length == 1 ? "" : ",'Condition':" + halves[1]) + "}");
        }
        return document(String.join(",", json));
    }

    static @Nullable Policy keyPolicy(@Nullable String statements) {
        return statements == null ? null : Policy.ofKey(spelt(statements));
    }

    static BucketTerms bucket(@Nullable String statements) {
        BucketTerms fresh = BucketTerms.fresh("b", "acme");
        return new BucketTerms("b", "acme", statements == null ? null : Policy.ofBucket("b", spelt(statements)),
                fresh.grants(), fresh.ownership(), fresh.block());
    }

    static Access as(Principal principal) {
        return new Access(principal, Facts.NONE, CLOCK);
    }

    /** From {@code a=1 b=2}. */
    static Map<String, String> pairs(@Nullable String text) {
        return text == null
                ? Map.of()
                : Arrays.stream(text.split(" ", -1)).map(pair -> pair.split("=", 2))
                        .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
    }

    private static String clause(String name, String words, String form, UnaryOperator<String> whole) {
        boolean negated = words.startsWith("!");
        String values = Arrays.stream(words.substring(negated ? 1 : 0).split(",", -1))
                .map(word -> "'" + whole.apply(word) + "'").collect(Collectors.joining(","));
        return "'" + (negated ? "Not" : "") + name + "':" + form.replace("%s", values);
    }
}
