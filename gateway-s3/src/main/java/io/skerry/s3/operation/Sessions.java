package io.skerry.s3.operation;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import io.skerry.api.StoreException;
import io.skerry.api.gateway.Caller;
import io.skerry.api.gateway.TemporaryKey;
import io.skerry.s3.http.Dates;
import io.skerry.s3.protocol.Query;
import io.skerry.s3.protocol.S3Error;
import io.skerry.s3.protocol.Text;
import io.skerry.s3.xml.XmlWriter;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** AssumeRole of STS. There are no roles: the temporary key is its caller's, narrowed by a policy if there is one. */
final class Sessions {
    /** Room for the longest policy with every byte percent-encoded. */
    private static final int BODY_BYTES = 16 << 10;
    private static final Duration DEFAULT_LIFETIME = Duration.ofHours(1);
    /** What MinIO's documentation tells clients to send, as SDKs insist on a role. */
    private static final String PLACEHOLDER_ROLE = "arn:xxx:xxx:xxx:xxxx";
    private static final Set<String> PARAMETERS = Set.of("Action", "Version", "RoleArn", "RoleSessionName",
            "DurationSeconds", "Policy");
    private static final Pattern SESSION_NAME = Pattern.compile("[\\w+=,.@-]{2,64}");

    private Sessions() {}

    static void assumeRole(S3Request request) throws IOException {
        byte[] body = request.payload().readAll(BODY_BYTES);
        Caller caller = request.site().authenticator().authenticateSts(request.exchange().method(), request.uri(),
                request.headers(), body);
        Query parameters = parameters(request.query(), body);
        String ownRole = "arn:aws:iam::" + caller.tenant() + ":role/self";
        if (!Set.of("", ownRole, PLACEHOLDER_ROLE).contains(parameters.getOrEmpty("RoleArn"))) {
            throw S3Error.ACCESS_DENIED
                    .because("Skerry has no roles: a temporary key has the rights of the key that asks "
                            + "for it. Leave RoleArn out, or give " + ownRole + ".");
        }
        String name = requireNonNullElse(parameters.get("RoleSessionName"), "session");
        if (!SESSION_NAME.matcher(name).matches()) {
            throw S3Error.VALIDATION_ERROR.because("RoleSessionName must be 2 to 64 letters, digits and _+=,.@-");
        }
        TemporaryKey key = issue(request, caller, parameters);
        XmlWriter xml = XmlWriter.stsDocument("AssumeRoleResponse").start("AssumeRoleResult");
        xml.start("Credentials").element("AccessKeyId", key.credentials().accessKey())
                .element("SecretAccessKey", key.credentials().secretKey()).element("SessionToken", key.token())
                .element("Expiration", Dates.iso(key.expires())).end();
        xml.start("AssumedRoleUser").element("AssumedRoleId", key.credentials().accessKey() + ":" + name)
                .element("Arn", "arn:aws:sts::" + caller.tenant() + ":assumed-role/self/" + name).end();
        xml.end().start("ResponseMetadata").element("RequestId", request.id());
        request.reply(request.respond(200).header("Cache-Control", "no-store"), xml);
    }

    private static Query parameters(Query query, byte[] body) {
        Query all = new Query(
                Stream.concat(query.parameters().stream().filter(each -> !each.name().startsWith("X-Amz-")),
                        Query.parse(new String(body, ISO_8859_1)).parameters().stream()).toList());
        if (!all.getOrEmpty("Action").equals("AssumeRole")) {
            throw S3Error.INVALID_ACTION.because("The only Action of STS that is supported is AssumeRole.");
        }
        Set<String> seen = new HashSet<>();
        for (Query.Parameter parameter : all.parameters()) {
            if (!PARAMETERS.contains(parameter.name())) {
                throw S3Error.NOT_IMPLEMENTED.because("The parameter " + parameter.name() + " is not supported.");
            }
            if (!seen.add(parameter.name())) {
                throw S3Error.VALIDATION_ERROR.because(parameter.name() + " is given twice.");
            }
        }
        return all;
    }

    private static TemporaryKey issue(S3Request request, Caller caller, Query parameters) {
        String duration = parameters.get("DurationSeconds");
        long seconds = duration == null ? DEFAULT_LIFETIME.toSeconds() : Text.natural(duration);
        if (seconds == Text.NOT_A_NUMBER) {
            throw S3Error.VALIDATION_ERROR.because("DurationSeconds must be a whole number.");
        }
        try {
            return request.site().keyring().issueTemporary(caller.credentials().accessKey(), new RequestFacts(request),
                    Duration.ofSeconds(seconds),
                    parameters.get("Policy"));
        } catch (StoreException e) {
            // STS has its own names for these.
            String cause = String.valueOf(e.getMessage());
            throw switch (e.refusal()) {
                case MALFORMED_POLICY -> S3Error.MALFORMED_POLICY_DOCUMENT.because(cause);
                case INVALID_ARGUMENT -> S3Error.VALIDATION_ERROR.because(cause);
                default -> e;
            };
        }
    }
}
