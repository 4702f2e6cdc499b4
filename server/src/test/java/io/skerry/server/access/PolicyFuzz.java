package io.skerry.server.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.ListQuery;
import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.api.WriteOptions;
import io.skerry.api.access.Acl;
import io.skerry.api.setting.Encryption;
import io.skerry.api.setting.Retention;
import io.skerry.api.setting.StorageClass;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Policies of buckets and keys. An input is a line that stands for every value in a request, and then the policy. One
 * that is accepted must answer any question, and its answers about all keys must agree with those about one.
 */
public final class PolicyFuzz {
    /** A policy may also be given as what goes into this, between tabs, so that more mutations stay JSON. */
    @SuppressWarnings("InlineFormatString") // FIELDS counts its places
    private static final String STATEMENT = """
            {"Effect":"%s","%s":{"AWS":"%s"},"%s":"%s","%s":"%s","Condition":{"%s":{"%s":"%s"}}}""";
    private static final int FIELDS = 10;
    private static final List<Action> ACTIONS = List.of(Action.GET_OBJECT, Action.PUT_OBJECT, Action.LIST_BUCKET,
            Action.CREATE_BUCKET, Action.PUT_OBJECT_ACL, Action.LIST_ALL_MY_BUCKETS);

    public List<byte[]> seeds() {
        Stream<String> conditions = Stream.of("IpAddress':{'aws:SourceIp':['10.0.0.0/8','::1']}",
                "DateLessThan':{'aws:CurrentTime':'2030-01-31T12:00:00+01','s3:object-lock-retain-until-date':1900000000}",
                "NumericLessThanEquals':{'s3:max-keys':1.5e3},'Bool':{'aws:SecureTransport':true}",
                "ForAllValues:StringEquals':{'s3:RequestObjectTagKeys':['a','${aws:username}']}",
                "StringNotLikeIfExists':{'s3:prefix':'a*?','s3:ExistingObjectTag/a':'*'},'Null':{'s3:x-amz-acl':'true'}",
                "StringEqualsIgnoreCase':{'s3:x-amz-grant-read':'id=a,id=b','aws:PrincipalAccount':'other'}",
                "ArnLike':{'s3:x-amz-server-side-encryption-aws-kms-key-id':'arn:aws:kms:::key/k'}")
                .map(condition -> "Allow * b,b/* to * if {'" + condition + "}");
        Stream<String> outlines = Stream
                .of("IpAddress\taws:SourceIp\t10.0.0.0/8", "DateEquals\taws:CurrentTime\t2030-01-02 03:04:05Z",
                        "NumericLessThan\ts3:signatureAge\t1.5", "ForAnyValue:StringLike\ts3:prefix\t1*${aws:userid}")
                .map(condition -> "Allow\tPrincipal\t*\tAction\ts3:*\tResource\tarn:aws:s3:::b*\t" + condition
                        + "\tDeny\tNotPrincipal\tother\tNotAction\ts3:Put*\tNotResource\tarn:aws:s3:::b/a*\t"
                        + condition);
        Stream<String> documents = Stream
                .concat(conditions,
                        Stream.of("Allow Get*,ListBucket b,b/* to other,OWNER; Deny !GetObject !b/a?/* to !acme",
                                "Allow * *; Deny sts:AssumeRole arn:aws:iam:::role/self",
                                "Allow PutObject b/${aws:username}/*"))
                .map(Samples::spelt);
        return Stream.concat(outlines, documents).map(policy -> ("10.0.0.1\n" + policy).getBytes(UTF_8)).toList();
    }

    public boolean accepts(byte[] input) {
        String[] lines = new String(input, UTF_8).split("\n", 2);
        String text = expand(lines[lines.length - 1]);
        Policy ofBucket = parsed(() -> Policy.ofBucket("b", text));
        Policy ofKey = ofBucket != null ? null : parsed(() -> Policy.ofKey(text));
        if (ofBucket == null && ofKey == null) {
            return false;
        }
        BucketTerms fresh = Samples.bucket(null);
        BucketTerms bucket = new BucketTerms("b", "acme", ofBucket, fresh.grants(), fresh.ownership(), fresh.block());
        for (Principal caller : List.of(new Principal(false, "acme", "OWNER", ofKey, ofKey), Samples.OTHER,
                Principal.ANONYMOUS)) {
            check(new Access(caller, _ -> lines[0], Samples.CLOCK), bucket, lines[0]);
        }
        return true;
    }

    private static String expand(String text) {
        String[] fields = text.replaceAll("[\"\\\\\\x00-\\x08\\x0A-\\x1F]", "?").split("\t", -1);
        if (fields.length < FIELDS) {
            return text;
        }
        return Samples.document(IntStream.range(0, fields.length / FIELDS)
                .mapToObj(at -> STATEMENT
                        .formatted((Object[]) Arrays.copyOfRange(fields, at * FIELDS, (at + 1) * FIELDS)))
                .collect(Collectors.joining(",")));
    }

    private static void check(Access access, BucketTerms bucket, String value) {
        WriteOptions given = new WriteOptions(Map.of("a", value), Acl.canned("public-read"),
                new Retention(Retention.Mode.GOVERNANCE, Samples.CLOCK.instant()), true, Encryption.named(value), null,
                StorageClass.STANDARD);
        Ask ask = Ask.of(Action.GET_OBJECT, "a" + value).withVersion(value).giving(given).copying(value)
                .withQuery(new ListQuery(value, value, "", 1000)).about(new Ask.Existing("acme", null, given.tags()));
        List<Action> allowed = ACTIONS.stream().filter(action -> access.allows(bucket, ask.withAction(action)))
                .toList();
        var _ = access.mayAssumeRole();
        if (access.mayReadAll(bucket)) {
            assertThat(allowed).contains(Action.GET_OBJECT, Action.LIST_BUCKET);
        }
        if (access.mayChangeAll(bucket)) {
            assertThat(allowed).contains(Action.PUT_OBJECT);
        }
        if (!access.mayChangeAny(bucket)) {
            assertThat(allowed).doesNotContain(Action.PUT_OBJECT);
        }
    }

    /** Null if the policy is refused. */
    private static Policy parsed(Supplier<Policy> parsing) {
        try {
            return parsing.get();
        } catch (StoreException e) {
            if (e.refusal() != Refusal.MALFORMED_POLICY) {
                throw new AssertionError(e);
            }
            return null;
        }
    }
}
