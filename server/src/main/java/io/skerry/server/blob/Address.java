package io.skerry.server.blob;

/** A segment number and an offset in one long, so that later bytes of a device have greater addresses. */
final class Address {
    private Address() {}

    static long of(int segment, long offset) {
        return (long) segment << Integer.SIZE | offset;
    }

    static int segment(long address) {
        return (int) (address >>> Integer.SIZE);
    }

    static int offset(long address) {
        return (int) address;
    }
}
