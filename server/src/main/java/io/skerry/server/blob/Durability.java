package io.skerry.server.blob;

/** When a write of data returns. */
public enum Durability {
    /** Once it is on disk. */
    SYNC,
    /** Once the operating system has it. A power cut may lose the last second; the death of the process, nothing. */
    RELAXED
}
