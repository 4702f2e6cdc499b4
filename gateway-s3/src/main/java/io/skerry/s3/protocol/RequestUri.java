package io.skerry.s3.protocol;

/**
 * The target of a request line.
 *
 * @param rawPath the path as it was sent
 * @param path the path decoded, and never tidied
 */
public record RequestUri(String rawPath, String path, Query query) {
    public static RequestUri parse(String target) {
        int mark = target.indexOf('?');
        String rawPath = mark < 0 ? target : target.substring(0, mark);
        if (!rawPath.startsWith("/")) {
            throw S3Error.INVALID_URI.because("The request's path must start with a slash.");
        }
        return new RequestUri(rawPath, Uris.decodePath(rawPath),
                Query.parse(mark < 0 ? "" : target.substring(mark + 1)));
    }
}
