package io.skerry.system.history;

/** How a call ended, as far as its client can tell. */
enum Outcome {
    OK,
    MISSING,
    /** Its condition did not hold. */
    CONFLICT,
    /** It is certain that nothing was done. */
    REFUSED,
    /** It may take effect at any later time, or never. */
    UNKNOWN,
    /** A node took a file's writes, and no commit covered them. They may be lost, and may never cover later ones. */
    UNCOMMITTED
}
