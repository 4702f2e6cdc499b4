package io.skerry.client.wire;

/** The argument or result of an operation that has none. */
public enum None {
    NONE
}
