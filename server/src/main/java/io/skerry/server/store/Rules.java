package io.skerry.server.store;

import io.skerry.api.Limits;
import io.skerry.api.ListQuery;
import io.skerry.api.ObjectMetadata;
import io.skerry.api.Precondition;
import io.skerry.api.Refusal;
import io.skerry.api.Renaming;
import io.skerry.api.StoreException;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** What names and sizes the store accepts. */
public final class Rules {
    private static final Pattern BUCKET_NAME = Pattern.compile("[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]");
    private static final Pattern BAD_LABELS = Pattern.compile("\\.\\.|\\.-|-\\.|^\\d+\\.\\d+\\.\\d+\\.\\d+$");

    private Rules() {}

    static void checkBucketName(String name) {
        if (!BUCKET_NAME.matcher(name).matches() || BAD_LABELS.matcher(name).find()) {
            throw new StoreException(Refusal.INVALID_BUCKET_NAME,
                    "A bucket's name is 3 to 63 lower-case letters, digits, dots and hyphens, with a letter or digit"
                            + " at both ends and on both sides of each dot, and is not an IP address");
        }
    }

    static void checkKey(String key) {
        checkKey(key, Limits.KEY_BYTES);
    }

    static void checkExistingKey(String key) {
        checkKey(key, Limits.EXISTING_KEY_BYTES);
    }

    private static void checkKey(String key, int limit) {
        if (key.isEmpty()) {
            throw new StoreException(Refusal.INVALID_ARGUMENT, "A key cannot be empty");
        }
        int length = utf8Length(key);
        if (length > limit) {
            throw new StoreException(Refusal.KEY_TOO_LONG,
                    "The key has " + length + " bytes, and the limit is " + limit);
        }
    }

    static void checkMetadata(ObjectMetadata metadata) {
        checkPairs("user metadata", metadata.user(), Limits.USER_METADATA_BYTES);
        checkPairs("content headers", metadata.headers(), Limits.HEADER_BYTES);
    }

    static void checkPrecondition(Precondition precondition) {
        String etag = precondition.ifMatch();
        if (etag != null && etag.length() > Limits.KEY_BYTES) {
            throw new StoreException(Refusal.INVALID_ARGUMENT, "The ETag to match is longer than any ETag");
        }
    }

    static void checkBatch(List<?> deletions) {
        if (deletions.size() > Limits.PAGE_ENTRIES) {
            throw new StoreException(Refusal.INVALID_ARGUMENT,
                    "One call deletes at most " + Limits.PAGE_ENTRIES + " keys");
        }
    }

    static void checkRenaming(Renaming renaming) {
        checkExistingKey(renaming.from());
        checkKey(renaming.to());
        checkPrecondition(renaming.ofSource());
        checkPrecondition(renaming.ofTarget());
        if (renaming.from().endsWith("/") || renaming.to().endsWith("/") || renaming.from().equals(renaming.to())) {
            throw new StoreException(Refusal.INVALID_REQUEST,
                    "A rename needs two different keys, of which neither ends with a slash");
        }
    }

    static void checkBodySize(long size) {
        if (size > Limits.BODY_BYTES) {
            throw new StoreException(Refusal.TOO_LARGE,
                    "One put, copy or part holds at most " + Limits.BODY_BYTES + " bytes: use more parts");
        }
    }

    static void checkPartNumber(int number) {
        if (number < 1 || number > Limits.PARTS) {
            throw new StoreException(Refusal.INVALID_ARGUMENT, "A part number is from 1 to " + Limits.PARTS);
        }
    }

    static void checkRange(long offset, long length, long size) {
        if (offset < 0 || length < 0 || length > size - offset) {
            throw new StoreException(Refusal.INVALID_ARGUMENT,
                    "The range does not lie within the object's " + size + " bytes");
        }
    }

    static void checkQuery(ListQuery query) {
        if (query.limit() < 0) {
            throw new StoreException(Refusal.INVALID_ARGUMENT, "A page size cannot be negative");
        }
        utf8Length(query.prefix());
        utf8Length(query.delimiter());
        utf8Length(query.after());
    }

    private static void checkPairs(String what, Map<String, String> pairs, int limit) {
        long length = 0;
        for (Map.Entry<String, String> pair : pairs.entrySet()) {
            length += utf8Length(pair.getKey()) + (long) utf8Length(pair.getValue());
        }
        if (length > limit) {
            throw new StoreException(Refusal.METADATA_TOO_LARGE,
                    "There are " + length + " bytes of " + what + ", and the limit is " + limit);
        }
    }

    /** Refuses half a surrogate pair, which encoding would turn into a question mark and so into other text. */
    public static int utf8Length(String text) {
        int length = 0;
        for (int at = 0; at < text.length();) {
            int point = text.codePointAt(at);
            if (point >= Character.MIN_SURROGATE && point <= Character.MAX_SURROGATE) {
                throw new StoreException(Refusal.INVALID_ARGUMENT, "The text is not valid Unicode");
            }
            length += point < 0x80 ? 1 : point < 0x800 ? 2 : point < 0x10000 ? 3 : 4;
            at += Character.charCount(point);
        }
        return length;
    }
}
