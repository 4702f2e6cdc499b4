package io.skerry.s3.operation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.skerry.api.Deleted;
import io.skerry.api.Deletion;
import io.skerry.api.DeletionOutcome;
import io.skerry.api.Limits;
import io.skerry.api.Precondition;
import io.skerry.api.StoreException;
import io.skerry.s3.body.Payload;
import io.skerry.s3.header.StatusHeaders;
import io.skerry.s3.http.Response;
import io.skerry.s3.protocol.ETags;
import io.skerry.s3.protocol.S3Error;
import io.skerry.s3.xml.XmlElement;
import io.skerry.s3.xml.XmlParser;
import io.skerry.s3.xml.XmlWriter;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** DeleteObject and DeleteObjects. */
final class Deletes {
    private static final Set<String> ENTRY_FIELDS = Set.of("Key", "VersionId", "ETag");
    /** A version id or an ETag. Those that the store gives out are far shorter. */
    private static final int TAG_BYTES = 128;

    private Deletes() {}

    static void one(S3Request request) throws IOException {
        Precondition precondition = Conditions.ofWrite(request.headers());
        if (precondition.ifAbsent()) {
            throw S3Error.NOT_IMPLEMENTED.because("The only condition on a delete is If-Match.");
        }
        Deleted deleted = request.store().objects().delete(request.bucket(), new Deletion(request.key(),
                request.object().version(), precondition, StatusHeaders.bypassesGovernance(request.headers())));
        Response response = StatusHeaders.version(deleted.version(), request.respond(204));
        if (deleted.marker()) {
            response.header(StatusHeaders.DELETE_MARKER, "true");
        }
        response.send();
    }

    static void many(S3Request request) throws IOException {
        XmlElement document = XmlParser.parse(request.payload().readAll(Payload.DOCUMENT_BYTES), "Delete");
        boolean bypass = StatusHeaders.bypassesGovernance(request.headers());
        List<Deletion> deletions = deletionsIn(document, bypass);
        boolean quiet = Boolean.parseBoolean(document.optional("Quiet", XmlElement::word));
        List<DeletionOutcome> outcomes = request.store().objects().deleteEach(request.bucket(), deletions);
        XmlWriter xml = XmlWriter.document("DeleteResult");
        for (int at = 0; at < deletions.size(); at++) {
            StoreException failure = outcomes.get(at).failure();
            if (failure != null) {
                start(xml, "Error", deletions.get(at)).element("Code", S3Error.of(failure.refusal()).code())
                        .element("Message", failure.getMessage()).end();
            } else if (!quiet) {
                Deleted deleted = requireNonNull(outcomes.get(at).deleted());
                start(xml, "Deleted", deletions.get(at));
                if (deleted.marker()) {
                    xml.element("DeleteMarker", true).element("DeleteMarkerVersionId", deleted.version());
                }
                xml.end();
            }
        }
        request.reply(xml);
    }

    static List<Deletion> deletionsIn(XmlElement document, boolean bypass) {
        List<Deletion> deletions = document.all("Object").stream().map(entry -> deletion(entry, bypass)).toList();
        if (deletions.isEmpty() || deletions.size() > Limits.PAGE_ENTRIES) {
            throw S3Error.MALFORMED_XML.because("Delete must list from 1 to " + Limits.PAGE_ENTRIES + " objects.");
        }
        return deletions;
    }

    /** An oversized field refuses the whole request, because the result would have to repeat it. */
    private static Deletion deletion(XmlElement entry, boolean bypass) {
        entry.allowOnly(ENTRY_FIELDS);
        String key = entry.required("Key");
        if (isOver(key, Limits.EXISTING_KEY_BYTES)) {
            throw S3Error.KEY_TOO_LONG.because("A key may have " + Limits.EXISTING_KEY_BYTES + " bytes.");
        }
        String etag = tag(entry, "ETag");
        return new Deletion(key, tag(entry, "VersionId"),
                etag == null ? Precondition.NONE : Precondition.matching(ETags.unquote(etag)), bypass);
    }

    private static @Nullable String tag(XmlElement entry, String name) {
        String text = entry.optional(name, XmlElement::word);
        if (text != null && isOver(text, TAG_BYTES)) {
            throw S3Error.INVALID_ARGUMENT.because(name + " may have " + TAG_BYTES + " bytes.");
        }
        return text;
    }

    private static boolean isOver(String text, int bytes) {
        return text.length() > bytes || text.getBytes(UTF_8).length > bytes;
    }

    private static XmlWriter start(XmlWriter xml, String element, Deletion deletion) {
        return xml.start(element).element("Key", deletion.key()).element("VersionId", deletion.version());
    }
}
