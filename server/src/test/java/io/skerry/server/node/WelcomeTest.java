package io.skerry.server.node;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.skerry.server.codec.Encoder;
import io.skerry.server.codec.FormatException;
import io.skerry.server.control.ControlUpdate;
import java.util.List;
import org.junit.jupiter.api.Test;

class WelcomeTest {
    @Test
    void aFileWithoutTheKeysIsUnreadable() {
        byte[] file = new CheckedFile("SKERRYCL", 1, "cluster file")
                .encode(new Encoder().with(new ControlUpdate(true, List.of()), ControlUpdate::write).number(0));
        assertThatThrownBy(() -> Welcome.decode(file, "cluster")).isInstanceOf(FormatException.class)
                .hasMessage("cluster lacks the cluster's keys");
    }
}
