package io.skerry.server.kv;

/** Rows that can be changed. Reads see earlier changes; what an open cursor sees of later ones is undefined. */
public interface MutableRows extends Rows {
    void put(byte[] key, byte[] value);

    void delete(byte[] key);
}
