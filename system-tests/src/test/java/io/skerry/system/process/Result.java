package io.skerry.system.process;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonElement;
import com.google.gson.JsonParser;

/** How a process ended. */
public record Result(int exit, String out, String err) {
    /** Asserts success, and returns the output. */
    public String ok() {
        assertThat(exit).as("exit code of %s", this).isZero();
        return out;
    }

    public JsonElement json() {
        return JsonParser.parseString(ok());
    }

    public void assertOneLineFailure(int expectedExit, String... words) {
        assertThat(out).as("%s", this).isEmpty();
        assertThat(err).startsWith("skerry: ").hasLineCount(1).contains(words);
        assertThat(exit).as("exit code of %s", this).isEqualTo(expectedExit);
    }
}
