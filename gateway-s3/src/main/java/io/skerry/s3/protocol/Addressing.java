package io.skerry.s3.protocol;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the bucket in the host name, if that is under one of the gateway's domains, and otherwise in the path. */
public final class Addressing {
    /** Longest first, so that {@code s3.example.com} is not taken for a bucket of {@code example.com}. */
    private final List<String> domains;

    public Addressing(List<String> domains) {
        this.domains = Stream.concat(domains.stream(), Stream.of("localhost"))
                .map(domain -> domain.toLowerCase(Locale.ROOT))
                .sorted(Comparator.comparingInt(String::length).reversed())
                .toList();
    }

    public Resource resolve(@Nullable String host, String path) {
        String bucket = host == null ? "" : bucketIn(host);
        return bucket.isEmpty() ? Resource.ofPath(path) : new Resource(bucket, path.substring(1));
    }

    /** The bucket that a Host header names, or the empty string. */
    public String bucketIn(String host) {
        int colon = host.lastIndexOf(':');
        int end = colon < 0 ? host.length() : colon;
        for (String domain : domains) {
            int start = end - domain.length();
            if (host.regionMatches(true, start, domain, 0, domain.length())) {
                if (start == 0) {
                    return "";
                }
                if (host.charAt(start - 1) == '.') {
                    return host.substring(0, start - 1).toLowerCase(Locale.ROOT);
                }
            }
        }
        return "";
    }
}
