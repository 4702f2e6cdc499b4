package io.skerry.cli;

import com.google.gson.JsonObject;
import io.skerry.cli.backup.Backup;
import io.skerry.cli.backup.BackupException;
import io.skerry.cli.backup.ManifestFile;
import io.skerry.cli.backup.Repository;
import io.skerry.client.SkerryClient;
import java.io.IOException;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "backup", description = "Copy buckets, tenants and keys to a repository while they are in use. Needs the root key.")
final class BackupCommand extends RepositoryCommand {
    @Option(names = "--list", description = "Only list the repository's backups, which needs no node.")
    boolean list;

    @Option(names = "--full", description = "Copy everything again, as after damage to the repository.")
    boolean full;

    @Override
    boolean runAlone() {
        if (list) {
            withRepository(this::list);
        }
        return list;
    }

    @Override
    void run(SkerryClient client) {
        withRepository(repository -> {
            Backup.Result result = Backup.take(client.backups(), repository, buckets, full, progress());
            JsonObject summary = jsonOf(result.manifest());
            summary.addProperty("writtenBytes", result.writtenBytes());
            print(json
                    ? summary
                    : "Backup " + result.manifest().name() + ": " + contentsOf(result.manifest())
                            + ". Wrote " + Text.size(result.writtenBytes()) + " to " + repository);
            report("Keep the cluster secret somewhere else than the cluster and its backups: only it opens this one.");
        });
    }

    private void list(Repository repository) throws IOException {
        List<ManifestFile> files = new ArrayList<>();
        for (String name : ManifestFile.names(repository)) {
            try {
                files.add(ManifestFile.read(repository, name));
            } catch (BackupException e) {
                warn(String.valueOf(e.getMessage()));
            }
        }
        print(json
                ? Json.list(files, BackupCommand::entryOf)
                : Text.table(List.of("BACKUP", "STARTED", "CLUSTER"), files.stream().map(file -> List.of(file.name(),
                        file.begun().truncatedTo(ChronoUnit.SECONDS).toString(), file.clusterId()))));
    }

    private static JsonObject entryOf(ManifestFile file) {
        JsonObject json = new JsonObject();
        json.addProperty("backup", file.name());
        json.addProperty("started", file.begun().toString());
        json.addProperty("clusterId", file.clusterId());
        return json;
    }
}
