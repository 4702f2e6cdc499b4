package io.skerry.server.access;

import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.ListQuery;
import io.skerry.api.WriteOptions;
import io.skerry.api.access.Acl;
import io.skerry.api.access.Grant;
import io.skerry.api.access.Grantee;
import io.skerry.api.access.Permission;
import io.skerry.api.gateway.Facts;
import io.skerry.api.setting.Encryption;
import io.skerry.api.setting.Retention;
import io.skerry.api.setting.StorageClass;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConditionTest {
    /** The fourth column is the request's value for the key, if it has one. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            StringEquals | aws:Referer | ['a','b'] | b | true
            StringEquals | aws:Referer | 'a*' | ab | false
            StringEquals | aws:Referer | 'a' | A | false
            StringEquals | aws:Referer | 'a' | | false
            StringEqualsIfExists | aws:Referer | 'a' | | true
            StringEqualsIfExists | aws:Referer | 'a' | b | false
            StringNotEquals | aws:Referer | ['a','b'] | b | false
            StringNotEquals | aws:Referer | ['a','b'] | c | true
            StringNotEquals | aws:Referer | 'a' | | true
            StringEqualsIgnoreCase | aws:UserAgent | 'a${aws:userid}' | Aother | true
            StringNotEqualsIgnoreCase | aws:UserAgent | 'a' | A | false
            StringLike | aws:Referer | 'http://?/*' | http://a/b/c | true
            StringNotLike | aws:Referer | 'http://?/*' | http://ab/c | true
            NumericEquals | s3:signatureAge | 10.0 | 10 | true
            NumericNotEquals | s3:signatureAge | 10 | 10 | false
            NumericLessThan | s3:signatureAge | 10 | 9 | true
            NumericLessThan | s3:signatureAge | 10 | 10 | false
            NumericLessThan | s3:signatureAge | 10 | x | false
            NumericLessThanEquals | s3:signatureAge | 10 | 10 | true
            NumericGreaterThan | s3:signatureAge | 10 | 10 | false
            NumericGreaterThanEquals | s3:signatureAge | 10 | 10 | true
            DateEquals | aws:CurrentTime | '2030-01-02T04:04:05+01:00' | | true
            DateEquals | aws:CurrentTime | '2030-01-02 08:34:05+0530' | | true
            DateNotEquals | aws:EpochTime | '2030-01-02T03:04:05Z' | | false
            DateLessThan | aws:CurrentTime | '2030-01-03' | | true
            DateLessThanEquals | aws:CurrentTime | '2030-01-02T03:04Z' | | false
            DateGreaterThan | aws:CurrentTime | 1893553444 | | true
            DateGreaterThanEquals | aws:CurrentTime | 1893553446 | | false
            Bool | aws:SecureTransport | false | false | true
            Bool | aws:SecureTransport | 'False' | true | false
            IpAddress | aws:SourceIp | '10.0.0.0/8' | 10.1.2.3 | true
            IpAddress | aws:SourceIp | '10.0.0.0/8' | ::ffff:10.1.2.3 | true
            IpAddress | aws:SourceIp | '127.0.0.1' | localhost | false
            IpAddress | aws:SourceIp | 'fe80::/10' | fe80::1%nowhere | true
            NotIpAddress | aws:SourceIp | ['10.0.0.0/8','::1'] | 11.0.0.1 | true
            NotIpAddress | aws:SourceIp | '10.0.0.0/8' | | true
            ArnLike | aws:PrincipalArn | 'arn:aws:iam::other:user/*' | | true
            ArnNotEquals | aws:PrincipalArn | 'arn:aws:iam::other:user/OTHER' | | false
            StringEquals | aws:PrincipalAccount | 'acme' | acme | false
            StringEquals | s3:ResourceAccount | 'acme' | | true
            Null | aws:Referer | true | | true
            Null | aws:Referer | true | a | false
            Null | s3:x-amz-server-side-encryption | true | aws:kms | true
            StringEquals | s3:prefix | 'a' | a | false
            """)
    void comparesAsItsOperatorSays(String operator, String key, String values, @Nullable String fact, boolean holds) {
        Facts facts = asked -> asked.equals(key.toLowerCase(Locale.ROOT)) ? fact : null;
        assertThat(holds(operator, key, values, facts, Ask.of(Action.PUT_OBJECT, "k"))).isEqualTo(holds);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ForAllValues:StringEquals | a=1 b=2 | true
            ForAllValues:StringEquals | a=1 c=2 | false
            ForAllValues:StringEquals | | true
            ForAnyValue:StringEquals | a=1 c=2 | true
            ForAnyValue:StringEquals | c=2 | false
            ForAnyValue:StringEquals | | false
            ForAllValues:StringNotEquals | a=1 c=2 | false
            ForAnyValue:StringNotEquals | a=1 c=2 | true
            ForAnyValue:StringNotEquals | | false
            """)
    void comparesSets(String operator, @Nullable String tags, boolean holds) {
        Ask ask = Ask.of(Action.PUT_OBJECT, "k").giving(WriteOptions.NONE.withTags(Samples.pairs(tags)));
        assertThat(holds(operator, "s3:RequestObjectTagKeys", "['a','b']", Facts.NONE, ask)).isEqualTo(holds);
    }

    @Test
    void worksOutFromTheArgumentsWhatNoHeaderSays() {
        WriteOptions none = WriteOptions.NONE;
        Grant toAll = new Grant(Grantee.EVERYONE, Permission.READ);
        Acl spelt = new Acl(null, List.of(new Grant(Grantee.tenant("other"), Permission.FULL_CONTROL), toAll));
        Retention retention = new Retention(Retention.Mode.COMPLIANCE, Instant.parse("2030-01-12T00:00:00Z"));

        assertValue("s3:x-amz-acl", "bucket-owner-full-control", put(none.withAcl(Acl.BUCKET_OWNER_FULL_CONTROL)));
        assertValue("s3:x-amz-acl", "public-read", put(none.withAcl(spelt)));
        assertValue("s3:x-amz-grant-read", "uri=http://acs.amazonaws.com/groups/global/AllUsers",
                put(none.withAcl(spelt)));
        assertValue("s3:x-amz-grant-full-control", "id=acme", put(none.withAcl(Acl.BUCKET_OWNER_FULL_CONTROL)));
        assertValue("s3:x-amz-server-side-encryption", "AES256", put(none.withEncryption(Encryption.BUCKET)));
        assertValue("s3:x-amz-server-side-encryption", "aws:kms", put(none.withEncryption(Encryption.named("n"))));
        assertValue("s3:x-amz-server-side-encryption-aws-kms-key-id", "n",
                put(none.withEncryption(Encryption.named("n"))));
        assertValue("s3:x-amz-server-side-encryption-customer-algorithm", "AES256",
                put(none.withEncryption(Encryption.CUSTOMER)));
        assertValue("s3:x-amz-server-side-encryption-aws-kms-key-id", "arn:aws:kms:us-east-1:acme:key/n",
                put(none.withEncryption(Encryption.named("n"))));
        assertValue("s3:x-amz-grant-full-control", "id=\\\"other\\\"", put(none.withAcl(spelt)));
        assertValue("s3:x-amz-storage-class", "STANDARD_IA", put(none.withStorageClass(StorageClass.STANDARD_IA)));
        assertValue("s3:x-amz-copy-source", "b/from", put(none).copying("b/from"));
        assertValue("s3:x-amz-metadata-directive", "REPLACE", put(none).copying("b/from"));
        assertValue("s3:object-lock-mode", "COMPLIANCE", put(none.withRetention(retention)));
        assertValue("s3:object-lock-retain-until-date", "2030-01-12T00:00:00Z", put(none.withRetention(retention)));
        assertValue("s3:object-lock-remaining-retention-days", "10", put(none.withRetention(retention)));
        assertValue("s3:object-lock-legal-hold", "ON", put(none.withLegalHold(true)));
        assertValue("s3:object-lock-legal-hold", "OFF", Ask.of(Action.PUT_OBJECT_LEGAL_HOLD, "k"));
        assertValue("s3:RequestObjectTag/A/b", "1", put(none.withTags(Map.of("A/b", "1"))));
        assertValue("s3:ExistingObjectTag/a", "2",
                Ask.of(Action.GET_OBJECT, "k").about(new Ask.Existing("acme", null, Map.of("a", "2"))));
        assertValue("s3:versionid", "v", Ask.of(Action.GET_OBJECT_VERSION, "k").withVersion("v"));
        Ask list = Ask.of(Action.LIST_BUCKET).withQuery(new ListQuery("home/", "/", "", 7));
        assertValue("s3:prefix", "home/", list);
        assertValue("s3:delimiter", "/", list);
        assertValue("s3:max-keys", "7", list);
    }

    private static Ask put(WriteOptions options) {
        return Ask.of(Action.PUT_OBJECT, "k").giving(options);
    }

    private static void assertValue(String key, String value, Ask ask) {
        assertThat(holds("StringEquals", key, "'" + value + "'", Facts.NONE, ask)).as(key).isTrue();
        assertThat(holds("StringEquals", key, "'" + value + "'", Facts.NONE, put(WriteOptions.NONE))).as(key).isFalse();
    }

    private static boolean holds(String operator, String key, String values, Facts facts, Ask ask) {
        BucketTerms bucket = Samples.bucket("Allow * * to * if {'" + operator + "':{'" + key + "':" + values + "}}");
        return new Access(Samples.OTHER, facts, Samples.CLOCK).allows(bucket, ask);
    }
}
