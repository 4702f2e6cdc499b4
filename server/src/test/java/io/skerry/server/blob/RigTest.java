package io.skerry.server.blob;

import io.skerry.server.Seeds;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a rig, not yet opened. */
abstract class RigTest {
    Rig rig;

    @BeforeEach
    void makeRig(@TempDir Path dir) {
        rig = new Rig(dir, Seeds.next("A device"));
    }

    @AfterEach
    void closeRig() {
        rig.close();
    }
}
