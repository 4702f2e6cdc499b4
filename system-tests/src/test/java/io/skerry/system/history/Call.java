package io.skerry.system.history;

import java.util.List;

/**
 * What a client asks for. A kind uses only some of the fields.
 *
 * @param name of a key in a directory
 * @param to the name that a rename gives
 * @param value what is stored
 * @param expected the value that a replacement requires
 * @param blocks those of a file that are written
 */
record Call(Kind kind, String name, String to, int value, int expected, List<Integer> blocks) {
    enum Kind {
        PUT,
        /** A put if the name is free. */
        CREATE,
        /** A put if the name has the expected value. */
        REPLACE,
        GET,
        /** It succeeds whether or not the name is there. */
        DELETE,
        /** It says if the name is missing. */
        REMOVE,
        LIST,
        RENAME,
        /** A rename if the new name is free. */
        RENAME_NEW,
        /** Opens a file, writes blocks and closes it. */
        WRITE,
        /** Opens a file, and reads all of it. */
        READ;

        boolean changes() {
            return this != GET && this != LIST && this != READ;
        }
    }

    static Call of(Kind kind, String name) {
        return new Call(kind, name, "", 0, 0, List.of());
    }
}
