package io.skerry.system.fuzz;

import java.util.List;
import java.util.Locale;

/** Parsers that are fuzzed together. Names are relative to {@code io.skerry}. */
@SuppressWarnings("ImmutableEnumChecker") // the lists cannot be changed
enum Target {
    SIGV4(1500,
            List.of("s3.auth.SignatureFuzz", "s3.protocol.SpellingFuzz", "s3.form.FormFuzz", "s3.http.RequestFuzz"),
            List.of("s3")),
    CHUNKED(4000, List.of("s3.body.ChunkedFuzz"), List.of("s3.body", "s3.auth")),
    XML(4000, List.of("s3.operation.DocumentFuzz"), List.of("s3.xml", "s3.document", "s3.operation", "s3.protocol")),
    POLICIES(3000, List.of("server.access.PolicyFuzz", "server.access.WildcardFuzz", "s3.form.FormPolicyFuzz"),
            List.of("server.access", "s3.form", "api.file")),
    XDR(1500, List.of("nfs.rpc.RecordFuzz", "nfs.common.HandleFuzz", "system.nfs.v4.ProcedureFuzz"), List.of("nfs")),
    NATIVE(2000,
            List.of("client.wire.HandshakeFuzz", "system.fuzz.WireCodecFuzz", "server.endpoint.FramesFuzz",
                    "server.endpoint.CallFuzz", "server.fabric.FrameFuzz", "system.fuzz.RowCodecFuzz"),
            List.of("client.wire", "server.endpoint", "server.store", "server.files", "server.fabric", "server.codec",
                    "server.namespace", "server.control")),
    SEGMENTS(1500,
            List.of("server.blob.SegmentFuzz", "server.raft.LogFuzz", "server.node.NodeFileFuzz",
                    "client.cache.CacheFileFuzz"),
            List.of("server.blob", "server.raft", "server.node", "server.control", "server.codec", "client.cache")),
    BACKUPS(1000, List.of("cli.backup.RepositoryFuzz", "server.store.RestoreFuzz"),
            List.of("cli.backup", "server.store", "server.namespace", "server.control", "server.codec"));

    private final int briefRuns;
    private final List<String> parts;
    private final List<String> packages;

    Target(int briefRuns, List<String> parts, List<String> packages) {
        this.briefRuns = briefRuns;
        this.parts = parts;
        this.packages = packages;
    }

    static Target named(String name) {
        return valueOf(name.toUpperCase(Locale.ROOT));
    }

    /** The length of a run that is given no time. */
    int briefRuns() {
        return briefRuns;
    }

    /** The classes that {@link Part} describes. */
    List<String> parts() {
        return qualified(parts);
    }

    /** Where coverage guides the fuzzer, with the packages below. */
    List<String> packages() {
        return qualified(packages);
    }

    private static List<String> qualified(List<String> names) {
        return names.stream().map(name -> "io.skerry." + name).toList();
    }
}
