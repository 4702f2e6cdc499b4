package io.skerry.nfs.v4.operation;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.skerry.nfs.rpc.XdrReader;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a client says that it is, in EXCHANGE_ID.
 *
 * @param name empty if it does not say; Linux sends what {@code uname -srvm} prints
 */
record Implementation(String name) {
    private static final int TEXT_BYTES = 1024;
    private static final String LINUX = "Linux ";
    private static final Pattern RELEASE = Pattern.compile(LINUX + "(\\d{1,4})\\.(\\d{1,4})(?!\\d)");

    static Implementation read(XdrReader in) {
        if (in.readCount(1, Integer.BYTES) == 0) {
            return new Implementation("");
        }
        in.skipOpaque(TEXT_BYTES); // its maker's domain
        String name = new String(in.readOpaque(TEXT_BYTES), ISO_8859_1);
        in.readLong(); // the date of its build
        in.readInt();
        return new Implementation(name);
    }

    /**
     * Before 6.6 (commit b11243f720ee), Linux does not send an O_DIRECT write again when its layout is recalled or its
     * data server fails, and may count the bytes after the gap as written. A release that cannot be read may be one.
     */
    boolean mayLoseWritesUnderLayouts() {
        Matcher release = RELEASE.matcher(name);
        if (!release.lookingAt()) {
            return name.startsWith(LINUX);
        }
        int major = Integer.parseInt(release.group(1));
        return major < 6 || (major == 6 && Integer.parseInt(release.group(2)) < 6);
    }
}
