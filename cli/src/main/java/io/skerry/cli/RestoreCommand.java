package io.skerry.cli;

import io.skerry.cli.backup.Manifest;
import io.skerry.cli.backup.Restore;
import io.skerry.client.SkerryClient;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "restore", description = "Verify a backup, and rebuild it in an empty cluster. Needs that cluster's root key.")
final class RestoreCommand extends RepositoryCommand {
    @Option(names = "--backup", paramLabel = "NAME", description = "As 'skerry backup --list' shows it. Default: the latest.")
    @Nullable
    String backup;

    @Option(names = "--verify-only", description = "Only check that the backup is whole, which needs no node.")
    boolean verifyOnly;

    @Option(names = "--cluster-secret-file", paramLabel = "FILE", description = "The secret that the backed-up cluster had then. Default: SKERRY_CLUSTER_SECRET.")
    @Nullable
    Path secretFile;

    private String secret = "";

    @Override
    void check() {
        String given = secretFile == null ? environment().get(Environment.CLUSTER_SECRET) : SecretFile.read(secretFile);
        if (given == null) {
            throw new Failure(Exit.USAGE, "Give the secret of the cluster that was backed up, with "
                    + "--cluster-secret-file or " + Environment.CLUSTER_SECRET);
        }
        secret = given;
    }

    @Override
    boolean runAlone() {
        if (verifyOnly) {
            withRepository(repository -> {
                Restore restore = Restore.open(repository, backup, buckets, secret, progress());
                restore.verify();
                printResult("Verified", restore.manifest());
            });
        }
        return verifyOnly;
    }

    @Override
    void run(SkerryClient client) {
        withRepository(repository -> {
            Restore restore = Restore.open(repository, backup, buckets, secret, progress());
            restore.into(client.backups());
            printResult("Restored", restore.manifest());
        });
    }

    private void printResult(String done, Manifest manifest) {
        print(json ? jsonOf(manifest) : done + " backup " + manifest.name() + ": " + contentsOf(manifest));
    }
}
