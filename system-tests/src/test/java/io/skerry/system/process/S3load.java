package io.skerry.system.process;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The load generator in tools/s3load, which writes with the root key, notes what was acknowledged, and audits that. */
public final class S3load {
    private final Sandbox user;
    private final String bucket;
    private final String program;

    public S3load(Sandbox user, String bucket) throws IOException, InterruptedException {
        this.user = user;
        this.bucket = bucket;
        program = GoProgram.build("s3load");
    }

    /** Adds a line to the ledger for each acknowledged object. */
    public Child startWriting(List<String> urls, Path ledger, String... flags) throws IOException {
        return start(urls, "ledger", ledger, flags);
    }

    /** Reads back every byte of a ledger that is no longer written to, and returns the report. */
    public JsonObject audit(List<String> urls, Path ledger) throws IOException, InterruptedException {
        JsonObject report = start(urls, "audit", ledger, "-c=8").await().json().getAsJsonObject();
        assertThat(report.get("keys").getAsInt()).isEqualTo(Files.readAllLines(ledger).size());
        return report;
    }

    private Child start(List<String> urls, String shape, Path ledger, String... flags) throws IOException {
        Stream<String> common = Stream.of("-endpoint=" + String.join(",", urls),
                "-access=" + SandboxedTest.ROOT.accessKey(), "-secret=" + SandboxedTest.ROOT.secretKey(),
                "-bucket=" + bucket, "-shape=" + shape, "-ledger=" + ledger);
        return user.start(program, Stream.concat(common, Stream.of(flags)).toArray(String[]::new));
    }
}
