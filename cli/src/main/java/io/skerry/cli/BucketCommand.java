package io.skerry.cli;

import io.skerry.api.BucketInfo;
import io.skerry.api.BucketSettings;
import io.skerry.client.SkerryClient;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "bucket", description = "Create, list and delete buckets.", subcommands = {
        BucketCommand.Create.class, BucketCommand.ListAll.class, BucketCommand.Delete.class})
final class BucketCommand {
    @Command(name = "create", description = "Create a bucket.")
    static final class Create extends RemoteCommand {
        @Parameters(paramLabel = "NAME")
        String name = "";

        @Option(names = "--dedup", description = "Store equal chunks within the bucket once.")
        boolean dedup;

        @Option(names = "--protection", hidden = true)
        @Nullable
        String protection;

        @Option(names = "--class", hidden = true)
        @Nullable
        String deviceClass;

        @Override
        void check() {
            refuseIfGiven(protection, "--protection", "a bucket has one copy of its data");
            refuseIfGiven(deviceClass, "--class", "a node has one device");
        }

        @Override
        void run(SkerryClient client) {
            print("Created bucket " + client.buckets().create(name, new BucketSettings(dedup)).name());
        }
    }

    @Command(name = "list", description = "List the buckets.")
    static final class ListAll extends RemoteCommand {
        @Option(names = "--json", description = "Print JSON.")
        boolean json;

        @Override
        void run(SkerryClient client) {
            List<BucketInfo> buckets = client.buckets().list();
            if (json) {
                print(Json.list(buckets, Json::bucket));
                return;
            }
            print(Text.table(List.of("NAME", "TENANT", "OBJECTS", "SIZE", "DEDUP", "CREATED"),
                    buckets.stream().map(bucket -> List.of(bucket.name(), bucket.tenant(),
                            Long.toString(bucket.objects()), Text.size(bucket.bytes()),
                            bucket.settings().dedup() ? "yes" : "no",
                            bucket.created().truncatedTo(ChronoUnit.SECONDS).toString()))));
        }
    }

    @Command(name = "delete", description = "Delete an empty bucket.")
    static final class Delete extends RemoteCommand {
        @Parameters(paramLabel = "NAME")
        String name = "";

        @Override
        void run(SkerryClient client) {
            client.buckets().delete(name);
            print("Deleted bucket " + name);
        }
    }
}
