package io.skerry.server.kv;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Rows sorted by their keys' unsigned bytes. Nobody changes an array that was passed in or handed out. */
public interface Rows {
    byte @Nullable [] get(byte[] key);

    /** The rows from {@code from} up to, and not including, {@code until}. The caller closes the cursor. */
    Cursor scan(byte[] from, byte[] until);

    default Cursor scanPrefix(byte[] prefix) {
        return scan(prefix, endOf(prefix));
    }

    /** The least key above all that start with the prefix, which must have a byte other than 0xFF. */
    static byte[] endOf(byte[] prefix) {
        int last = prefix.length - 1;
        while (prefix[last] == (byte) 0xFF) {
            last--;
        }
        byte[] end = Arrays.copyOf(prefix, last + 1);
        end[last]++;
        return end;
    }
}
