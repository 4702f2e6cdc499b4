package io.skerry.s3.operation;

import io.skerry.api.Limits;
import io.skerry.api.ListQuery;
import io.skerry.api.Page;
import io.skerry.s3.protocol.Query;
import io.skerry.s3.protocol.S3Error;
import io.skerry.s3.protocol.Uris;
import io.skerry.s3.xml.XmlWriter;
import org.jspecify.annotations.Nullable;

/** What every listing of keys has in common: its arguments, its common prefixes, and how it spells names. */
final class ListingDocument {
    private final XmlWriter xml;
    private final boolean urlEncoded;

    ListingDocument(String root, S3Request request, ListQuery query, Page<?> page) {
        urlEncoded = request.query().has("encoding-type");
        xml = XmlWriter.document(root)
                .element("EncodingType", urlEncoded ? "url" : null)
                .element("IsTruncated", page.next() != null);
        name("Prefix", query.prefix());
        name("Delimiter", query.delimiter().isEmpty() ? null : query.delimiter());
    }

    static ListQuery query(S3Request request, String after, String limitParameter) {
        Query query = request.query();
        if (query.has("encoding-type") && !query.getOrEmpty("encoding-type").equalsIgnoreCase("url")) {
            throw S3Error.INVALID_ARGUMENT.because("The only encoding-type is url.");
        }
        return new ListQuery(query.getOrEmpty("prefix"), query.getOrEmpty("delimiter"), after,
                Math.min(query.count(limitParameter, Limits.PAGE_ENTRIES), Limits.PAGE_ENTRIES));
    }

    XmlWriter xml() {
        return xml;
    }

    /**
     * Writes an element that holds a key or part of one, or nothing if that is null. It is URL-encoded only on request:
     * a client that did not ask may not look at EncodingType, and would take the encoded names for the keys.
     */
    void name(String element, @Nullable String name) {
        xml.exactElement(element, urlEncoded && name != null ? Uris.encodePath(name) : name);
    }

    XmlWriter withCommonPrefixes(Page<?> page) {
        for (String prefix : page.commonPrefixes()) {
            xml.start("CommonPrefixes");
            name("Prefix", prefix);
            xml.end();
        }
        return xml;
    }
}
