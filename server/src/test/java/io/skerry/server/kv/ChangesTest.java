package io.skerry.server.kv;

import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.server.Seeds;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChangesTest {
    private static final byte[] ALPHABET = {0, 1, 0x7F, (byte) 0x80, (byte) 0xFF};

    @Test
    void twoLayersOverADatabaseAgreeWithASortedMap(@TempDir Path dir) throws IOException {
        Random random = new Random(Seeds.next("ChangesTest"));
        MemoryRows model = new MemoryRows();
        try (Database database = Database.open(dir)) {
            for (int entry = 0; entry < 100; entry++) {
                Changes outer = new Changes(database);
                for (int command = 0; command < 5; command++) {
                    Changes inner = new Changes(outer);
                    for (int step = 0; step < 10; step++) {
                        byte[] key = key(random);
                        if (random.nextBoolean()) {
                            byte[] value = key(random);
                            inner.put(key, value);
                            model.put(key, value);
                        } else {
                            inner.delete(key);
                            model.delete(key);
                        }
                        byte[] from = key(random);
                        byte[] until = key(random);
                        assertThat(inner.get(from)).isEqualTo(model.get(from));
                        assertThat(list(inner, from, until)).isEqualTo(list(model, from, until));
                    }
                    inner.applyTo(outer);
                }
                database.write(outer::writeTo);
            }
        }
    }

    @Test
    void rowsMayBeDeletedUnderAnOpenCursor() {
        Changes changes = new Changes(new MemoryRows());
        for (byte last : ALPHABET) {
            changes.put(new byte[]{1, last}, ALPHABET);
        }
        try (Cursor cursor = changes.scanPrefix(new byte[]{1})) {
            while (cursor.next()) {
                changes.delete(cursor.key());
                changes.put(new byte[]{2, cursor.key()[1]}, cursor.value());
            }
        }
        assertThat(list(changes, new byte[]{1}, new byte[]{2})).isEmpty();
        assertThat(list(changes, new byte[]{2}, new byte[]{3})).hasSize(ALPHABET.length);
    }

    private static byte[] key(Random random) {
        byte[] key = new byte[random.nextInt(4)];
        for (int i = 0; i < key.length; i++) {
            key[i] = ALPHABET[random.nextInt(ALPHABET.length)];
        }
        return key;
    }

    private static List<String> list(Rows rows, byte[] from, byte[] until) {
        List<String> found = new ArrayList<>();
        try (Cursor cursor = rows.scan(from, until)) {
            while (cursor.next()) {
                found.add(HexFormat.of().formatHex(cursor.key()) + "=" + HexFormat.of().formatHex(cursor.value()));
            }
        }
        return found;
    }
}
