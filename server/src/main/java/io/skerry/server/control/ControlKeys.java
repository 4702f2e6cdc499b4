package io.skerry.server.control;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.skerry.server.codec.Encoder;
import io.skerry.server.codec.Id;
import java.util.Arrays;

/** The keys of the control group's rows, all in scope 0. */
final class ControlKeys {
    static final byte[] CLUSTER = table('C').toBytes();
    static final byte[] RESTORE = table('R').toBytes();
    static final byte[] SCRUB = table('S').toBytes();
    static final byte[] ACCESS_KEYS = table('a').toBytes();
    static final byte[] BUCKETS = table('b').toBytes();
    static final byte[] EXPORTS = table('e').toBytes();
    static final byte[] GROUPS = table('g').toBytes();
    static final byte[] LEASES = table('l').toBytes();
    static final byte[] NODES = table('n').toBytes();
    static final byte[] TENANTS = table('t').toBytes();
    /** Every node has a copy of the rows from {@link #CLUSTER} up to here. */
    static final byte[] END_OF_COPIED = table('y').toBytes();

    private ControlKeys() {}

    static byte[] tally(Tally tally) {
        return named('T', tally.name());
    }

    static byte[] accessKey(String accessKey) {
        return named('a', accessKey);
    }

    static byte[] bucket(String name) {
        return named('b', name);
    }

    static byte[] reserved(String bucket) {
        return named('r', bucket);
    }

    static byte[] exports(String bucket) {
        return named('e', bucket);
    }

    static byte[] leasesOf(Id client) {
        return table('l').id(client).toBytes();
    }

    static byte[] leasesOfAccount(Id client) {
        return Arrays.copyOf(leasesOf(client), LEASES.length + LeaseRecord.Name.ACCOUNT_BYTES);
    }

    static byte[] lease(LeaseRecord.Name name) {
        return table('l').with(name, LeaseRecord.Name::write).toBytes();
    }

    static byte[] group(int number) {
        return table('g').fixed(number).toBytes();
    }

    static byte[] node(Id node) {
        return table('n').id(node).toBytes();
    }

    static byte[] tenant(String name) {
        return named('t', name);
    }

    static byte[] namedKeysOf(String tenant) {
        return table('k').text(tenant).toBytes();
    }

    static byte[] namedKey(String tenant, String name) {
        return table('k').text(tenant).raw(name.getBytes(UTF_8)).toBytes();
    }

    static byte[] option(long bucket, int code) {
        return table('o').fixed(bucket).tag(code).toBytes();
    }

    static byte[] optionBytesOf(String tenant) {
        return named('O', tenant);
    }

    static byte[] tombstone(long bucket) {
        return table('y').fixed(bucket).toBytes();
    }

    static byte[] journal(long change) {
        return table('z').fixed(change).toBytes();
    }

    static byte[] tenantTombstone(String name) {
        return named('~', name);
    }

    static boolean isCopied(byte[] key) {
        return Arrays.compareUnsigned(key, END_OF_COPIED) < 0;
    }

    private static byte[] named(char table, String name) {
        return table(table).raw(name.getBytes(UTF_8)).toBytes();
    }

    private static Encoder table(char table) {
        return new Encoder().fixed(ControlMachine.SCOPE).tag(table);
    }
}
