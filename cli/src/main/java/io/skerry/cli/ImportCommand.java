package io.skerry.cli;

import com.google.gson.JsonObject;
import io.skerry.cli.importing.Import;
import io.skerry.cli.importing.Outcome;
import io.skerry.cli.importing.Unfinished;
import io.skerry.cli.s3.Listed;
import io.skerry.cli.s3.S3Client;
import io.skerry.cli.s3.S3Exception;
import io.skerry.cli.s3.S3Location;
import io.skerry.cli.s3.UnreachableException;
import io.skerry.cli.transfer.Tally;
import io.skerry.client.SkerryClient;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IExitCodeGenerator;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "import", description = "Copy buckets in from another S3 store. Run it again to go on, or to catch up.", footer = {
        "", S3Flags.KEYS + ".", ImportCommand.LEFT_BEHIND})
final class ImportCommand extends RemoteCommand implements Import.Listener, IExitCodeGenerator {
    static final String LEFT_BEHIND = "Not imported: old versions, modification times, object locks, ACLs, and the "
            + "buckets' policies and other settings.";
    private static final int MOST_PARALLEL = 128;

    @Parameters(paramLabel = "s3://BUCKET[/PREFIX]")
    List<String> sources = new ArrayList<>();

    @Option(names = "--all-buckets", description = "Import every bucket that the other store's key can list.")
    boolean all;

    @Option(names = "--into", paramLabel = "BUCKET", description = "Where to. Default: a bucket of the same name. It is made if it is missing.")
    @Nullable
    String into;

    @Mixin
    S3Flags s3 = new S3Flags();

    @Option(names = "--ignore-etags", description = "For a store whose ETags look like MD5s and are not.")
    boolean ignoreEtags;

    @Option(names = "--parallel", paramLabel = "N", description = "Objects or parts to copy at once. Default: 16.")
    int parallel = 16;

    @Option(names = {"-v", "--verbose"}, description = "Name each object when it is copied, and how it was checked.")
    boolean verbose;

    @Option(names = "--json", description = "Print the summary as JSON.")
    boolean json;

    private final Tally tally = new Tally();
    private final ProgressBar bar = new ProgressBar(tally);
    private List<S3Location> named = List.of();

    @Override
    void check() {
        if (all != sources.isEmpty()) {
            throw new Failure(Exit.USAGE, "Name what to import, as s3://BUCKET, or else say --all-buckets");
        }
        checkParallel(parallel, MOST_PARALLEL);
        try {
            named = sources.stream().map(S3Location::parse).toList();
        } catch (IllegalArgumentException e) {
            throw new Failure(Exit.USAGE, String.valueOf(e.getMessage()));
        }
        if (into != null && named.stream().map(S3Location::bucket).distinct().count() != 1) {
            throw new Failure(Exit.USAGE, "--into takes one bucket's objects, since the keys of several could collide");
        }
        s3.open(environment()).close();
    }

    @Override
    void run(SkerryClient client) {
        String subject = "";
        try (bar; S3Client source = s3.open(environment())) {
            Unfinished unfinished = new Unfinished(environment().stateFolder().resolve("import-" + client.clusterId()));
            Import work = new Import(source, client, unfinished, new Import.Options(parallel, !ignoreEtags), tally,
                    this);
            if (ProgressBar.hasTerminal()) {
                bar.start();
            }
            for (S3Location from : all
                    ? source.buckets().stream().map(name -> new S3Location(name, "")).toList()
                    : named) {
                subject = from + ": ";
                work.copy(from, into == null ? from.bucket() : into);
            }
            bar.close();
            print(json ? asJson(work.sizeOnly()) : summary(work.sizeOnly()));
        } catch (IOException e) {
            throw new Failure(switch (e) {
                case UnreachableException _ -> Exit.UNAVAILABLE;
                case S3Exception refused when refused.status() == 403 -> Exit.DENIED;
                default -> Exit.FAILED;
            }, subject + e.getMessage());
        }
    }

    @Override
    public void copied(Listed object, Outcome outcome) {
        if (verbose) {
            bar.around(() -> report((outcome == Outcome.VERIFIED ? "verified " : "size only ") + object));
        }
    }

    @Override
    public void failed(Listed object, String reason) {
        bar.around(() -> warn(object + ": " + reason));
    }

    @Override
    public int getExitCode() {
        return tally.failed.sum() == 0 ? 0 : Exit.FAILED.code();
    }

    private String summary(long sizeOnly) {
        return String.format(Locale.ROOT, "Copied %s (%s): %,d verified by checksum, %,d only by size.%n"
                + "%,d were there already, %,d were deleted at the source meanwhile, and %,d failed.%n%s",
                Text.count(tally.copied.sum(), "object"), Text.size(tally.bytes.sum()), tally.copied.sum() - sizeOnly,
                sizeOnly, tally.unchanged.sum(), tally.skipped.sum(), tally.failed.sum(), LEFT_BEHIND);
    }

    private JsonObject asJson(long sizeOnly) {
        JsonObject summary = new JsonObject();
        summary.addProperty("copied", tally.copied.sum());
        summary.addProperty("bytes", tally.bytes.sum());
        summary.addProperty("checkedOnlyBySize", sizeOnly);
        summary.addProperty("unchanged", tally.unchanged.sum());
        summary.addProperty("gone", tally.skipped.sum());
        summary.addProperty("failed", tally.failed.sum());
        return summary;
    }
}
