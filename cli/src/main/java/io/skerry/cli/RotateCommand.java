package io.skerry.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.client.SkerryClient;
import io.skerry.server.disk.Disk;
import io.skerry.server.store.AccessKeys;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "rotate", description = "Replace the cluster secret or a key, online. No data is rewritten. Needs the root key.", subcommands = {
        RotateCommand.Secret.class, RotateCommand.Master.class, RotateCommand.Tenant.class})
final class RotateCommand {
    @Command(name = "secret", description = "Replace the cluster secret. Copy the old one first: its backups need it.")
    static final class Secret extends AdminCommand {
        @Parameters(paramLabel = "FILE", description = "Holds the new secret. If it does not exist, one is generated and written to it first.")
        Path file = Path.of("");

        @Override
        void run(SkerryClient client) {
            String secret = readOrGenerate();
            try {
                client.admin().rotateClusterSecret(secret);
            } catch (StoreException e) {
                if (e.refusal() != Refusal.UNAVAILABLE) {
                    throw e;
                }
                throw new Failure(Exit.UNAVAILABLE, e.getMessage() + ". Either secret may be in force: keep both, "
                        + "and run this again with the same file");
            }
            print("The cluster secret is now the one in " + file + ": keep a copy of it somewhere else.\n"
                    + "Nodes that keep it in their data folder update that themselves. "
                    + "Give it to the others at their next start.\n"
                    + "Earlier backups open only with the old secret: keep it too, or take a new backup now.\n"
                    + "If the old secret has leaked, run 'skerry rotate master' next.");
        }

        /** It is durable before the cluster hears of it, so no crash or lost answer can lose it. */
        private String readOrGenerate() {
            try {
                if (!Files.exists(file)) {
                    Disk.LOCAL.writeAtomically(file.toAbsolutePath(), (AccessKeys.secret() + "\n").getBytes(UTF_8));
                }
            } catch (IOException e) {
                throw new Failure(Exit.FAILED, "Cannot write " + file + ": " + Failure.reasonOf(e));
            }
            return SecretFile.read(file);
        }
    }

    @Command(name = "master", description = "Replace the master key. Temporary keys stop working.")
    static final class Master extends AdminCommand {
        @Override
        void run(SkerryClient client) {
            client.admin().rotateMasterKey();
            print("Rotated the master key");
        }
    }

    @Command(name = "tenant", description = "Replace the key that wraps a tenant's bucket keys, named keys and access keys.")
    static final class Tenant extends AdminCommand {
        @Parameters(paramLabel = "NAME", description = "The tenant.")
        String name = "";

        @Override
        void run(SkerryClient client) {
            client.admin().rotateTenantKey(name);
            print("Rotated the key of tenant " + name);
        }
    }
}
