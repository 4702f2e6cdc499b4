package io.skerry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UsageTest {
    /** With these a command looks for no node, and calls none before it has something to say. */
    private static final Environment CALLER = new Environment(Map.of("SKERRY_ENDPOINT", "127.0.0.1:1",
            Environment.ACCESS_KEY, "access", Environment.SECRET_KEY, "secret", "SKERRY_VERSION", "7"));

    @ParameterizedTest
    @CsvSource({
            "staus, status",
            "bucket craete b, create",
            "status --jsno, --json",
            "status -json, --json",
            "server --s3port=1, --s3-port",
            "server --durability relaxd, relaxed",
            "bucket create b --class bluk, bulk",
            "bucket create b --protection copy:2, copies:2",
            "bucket set b --quota-bytes non, none",
            "cat skery://photos/a, skerry://photos/a"})
    void aSlipGetsASuggestion(String typed, String meant) {
        assertThat(run(2, typed)).hasLineCount(1).contains("did you mean '" + meant + "'?");
    }

    @ParameterizedTest
    @ValueSource(strings = {"frobnicate", "status --colour", "bucket create b --protection copies:99"})
    void whatResemblesNothingIsSentToTheHelp(String typed) {
        assertThat(run(2, typed)).hasLineCount(1).contains("--help").doesNotContain("did you mean");
    }

    @ParameterizedTest
    @ValueSource(strings = {"node remove n", "key delete k", "rm -rf skerry://photos"})
    void whatCannotBeUndoneNeedsConsent(String typed) {
        assertThat(run(2, typed)).hasLineCount(1).contains("add --yes");
    }

    @Test
    void aSecretFileThatANodeWouldRefuseIsNotRotatedTo(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("secret"), "s\u00e9same ouvre-toi", StandardCharsets.ISO_8859_1);
        assertThat(run(1, "rotate secret " + file)).hasLineCount(1).contains("UTF-8");
    }

    @Test
    void printsItsVersion() {
        assertThat(run(0, "--version")).hasLineCount(1).startsWith("skerry ");
    }

    @Test
    void helpAndCompletionKnowEveryCommand() {
        assertThat(run(0, "--help")).containsPattern("\n +rm +Delete objects");
        assertThat(run(0, "node remove --help")).contains("--force-removal", "--yes");
        assertThat(run(0, "completion")).contains("--s3-port", "--quota-bytes");
    }

    private static String run(int exitCode, String line) {
        StringWriter text = new StringWriter();
        PrintWriter out = new PrintWriter(text, true);
        String[] arguments = line.split(" ");
        assertThat(Skerry.commandLine(CALLER, List.of(arguments)).setOut(out).setErr(out).execute(arguments))
                .isEqualTo(exitCode);
        return text.toString();
    }
}
