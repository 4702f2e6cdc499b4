package io.skerry.server.control;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.skerry.server.codec.Encoder;

/** The keys of the control group's rows, all in scope 0. */
final class ControlKeys {
    static final byte[] CLUSTER = table('C').toBytes();
    static final byte[] COUNTS = table('N').toBytes();
    static final byte[] ACCESS_KEYS = table('a').toBytes();
    static final byte[] BUCKETS = table('b').toBytes();

    private ControlKeys() {}

    static byte[] accessKey(String accessKey) {
        return table('a').raw(accessKey.getBytes(UTF_8)).toBytes();
    }

    static byte[] bucket(String name) {
        return table('b').raw(name.getBytes(UTF_8)).toBytes();
    }

    static byte[] tenant(String name) {
        return table('t').raw(name.getBytes(UTF_8)).toBytes();
    }

    private static Encoder table(char table) {
        return new Encoder().fixed(ControlMachine.SCOPE).tag(table);
    }
}
