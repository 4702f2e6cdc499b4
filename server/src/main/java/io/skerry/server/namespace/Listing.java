package io.skerry.server.namespace;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.skerry.api.Limits;
import io.skerry.api.ListQuery;
import io.skerry.api.Page;
import io.skerry.server.kv.Rows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes a page from a walk. It costs what it returns: whatever lies under a common prefix is skipped, not read. */
final class Listing {
    private Listing() {}

    static <T> Page<T> page(Walk<T> walk, ListQuery query) {
        byte[] prefix = query.prefix().getBytes(UTF_8);
        byte[] delimiter = query.delimiter().getBytes(UTF_8);
        int limit = Math.min(query.limit(), Limits.PAGE_ENTRIES);
        List<T> entries = new ArrayList<>();
        List<String> commonPrefixes = new ArrayList<>();
        byte[] last = Bytes.EMPTY;

        start(walk, prefix, delimiter, query.after().getBytes(UTF_8));
        while (limit > 0 && walk.next()) {
            // Every stop holds at least one key, so there is more to come.
            if (entries.size() + commonPrefixes.size() == limit) {
                return new Page<>(entries, commonPrefixes, new String(last, UTF_8));
            }
            byte[] common = commonPrefix(walk.key(), prefix, delimiter);
            if (common != null) {
                commonPrefixes.add(new String(common, UTF_8));
                last = common;
                walk.skip(common);
                continue;
            }
            T entry = walk.entry();
            if (entry != null) {
                entries.add(entry);
                last = walk.key();
            }
        }
        return new Page<>(entries, commonPrefixes, null);
    }

    private static void start(Walk<?> walk, byte[] prefix, byte[] delimiter, byte[] after) {
        if (after.length == 0 || Arrays.compareUnsigned(after, prefix) < 0) {
            walk.seek(prefix);
            return;
        }
        byte[] common = Bytes.startsWith(after, prefix) ? commonPrefix(after, prefix, delimiter) : null;
        if (common == null) {
            walk.seekAfter(after);
        } else {
            walk.seek(Rows.endOf(common));
        }
    }

    private static byte @Nullable [] commonPrefix(byte[] key, byte[] prefix, byte[] delimiter) {
        if (delimiter.length == 0) {
            return null;
        }
        for (int end = prefix.length + delimiter.length; end <= key.length; end++) {
            if (Arrays.equals(key, end - delimiter.length, end, delimiter, 0, delimiter.length)) {
                return Arrays.copyOf(key, end);
            }
        }
        return null;
    }
}
