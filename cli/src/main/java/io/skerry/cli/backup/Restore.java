package io.skerry.cli.backup;

import io.skerry.cli.transfer.Jobs;
import io.skerry.client.wire.Backups;
import io.skerry.server.codec.Encoder;
import io.skerry.server.codec.FormatException;
import io.skerry.server.codec.Id;
import io.skerry.server.control.SavedControl.SavedBucket;
import io.skerry.server.crypto.BadSealException;
import io.skerry.server.store.BackupKeys;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A backup that has been opened. What is wrong with it is a {@link BackupException} that names the cause. */
public final class Restore {
    private static final int NAMED_PROBLEMS = 10;

    private final Vault vault;
    private final Manifest manifest;
    private final String secret;
    private final Progress progress;

    Restore(Vault vault, Manifest manifest, String secret, Progress progress) {
        this.vault = vault;
        this.manifest = manifest;
        this.secret = secret;
        this.progress = progress;
    }

    /** Opens a backup, or without a name the latest, for the named buckets, or for all. */
    public static Restore open(Repository repository, @Nullable String name, List<String> buckets, String secret,
            Progress progress) throws IOException {
        ManifestFile file = ManifestFile.read(repository, choose(repository, name));
        Vault vault;
        try {
            vault = new Vault(repository, BackupKeys.open(file.lock(), secret).repositoryKey());
        } catch (BadSealException _) {
            throw new BackupException("The secret is wrong: backup " + file.name() + " needs the one that cluster "
                    + file.clusterId() + " had at that time");
        } catch (FormatException e) {
            throw new BackupException("Backup " + file.name() + " cannot be unlocked: " + e.getMessage());
        }
        return new Restore(vault, file.open(vault).only(buckets), secret, progress);
    }

    /** Reads and authenticates every file that the buckets need. */
    public void verify() throws IOException {
        try {
            checkFiles();
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    public Manifest manifest() {
        return manifest;
    }

    /** Verifies before it changes anything. After a failure it can be run again, and stores what is missing. */
    public void into(Backups cluster) throws IOException {
        cluster.checkRestore(manifest.name());
        verify();
        progress.step("Restoring tenants and keys");
        cluster.beginRestore(manifest.name(), manifest.control().withBuckets(List.of()).encode(), secret);
        try {
            for (int at = 0; at < manifest.images().size(); at++) {
                restore(manifest.control().buckets().get(at), manifest.images().get(at), cluster);
            }
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
        cluster.endRestore();
    }

    private static String choose(Repository repository, @Nullable String name) throws IOException {
        List<String> names = ManifestFile.names(repository);
        if (names.isEmpty()) {
            throw new BackupException(repository + " holds no finished backup");
        }
        if (name != null && !names.contains(name)) {
            throw new BackupException(repository + " holds no backup " + name + ". Its latest is " + names.getLast());
        }
        return name == null ? names.getLast() : name;
    }

    private void checkFiles() {
        Queue<String> problems = new ConcurrentLinkedQueue<>();
        for (int at = 0; at < manifest.images().size(); at++) {
            Manifest.Image image = manifest.images().get(at);
            String bucket = manifest.control().buckets().get(at).record().name();
            Consumer<BackupException> note = problem -> problems.add(problem.getMessage() + " (bucket " + bucket + ")");
            progress.step("Verifying " + bucket);
            Set<Id> packs = ConcurrentHashMap.newKeySet();
            readAll(Vault.ROWS, image.rowPages(), _ -> {}, note);
            readAll(Vault.ROWS, image.chunkPages(),
                    page -> PackedChunk.in(page).forEach(chunk -> packs.add(chunk.pack())),
                    note);
            readAll(Vault.PACKS, packs, _ -> {}, note);
        }
        if (!problems.isEmpty()) {
            throw new BackupException("Backup " + manifest.name() + " is not whole: "
                    + problems.stream().sorted().limit(NAMED_PROBLEMS).collect(Collectors.joining("; "))
                    + (problems.size() > NAMED_PROBLEMS
                            ? "; and " + (problems.size() - NAMED_PROBLEMS) + " more"
                            : ""));
        }
    }

    private void restore(SavedBucket saved, Manifest.Image image, Backups cluster) {
        String bucket = saved.record().name();
        byte[] control = manifest.control().only(saved).encode();
        if (cluster.reserve(control, image.row().encode()) == 0) {
            return;
        }
        progress.step("Restoring " + bucket);
        Consumer<BackupException> fail = problem -> {
            throw problem;
        };
        Set<Id> packs = ConcurrentHashMap.newKeySet();
        readAll(Vault.ROWS, image.rowPages(), page -> cluster.writeRows(bucket, page), fail);
        readAll(Vault.ROWS, image.chunkPages(), page -> {
            List<PackedChunk> chunks = PackedChunk.in(page);
            chunks.forEach(chunk -> packs.add(chunk.pack()));
            cluster.writeRows(bucket, new Encoder().list(chunks, (chunk, out) -> chunk.row().write(out)).toBytes());
        }, fail);
        readAll(Vault.PACKS, packs, pack -> cluster.writePack(bucket, pack), fail);
        cluster.publish(control, secret);
    }

    private void readAll(String folder, Collection<Id> files, Consumer<byte[]> use, Consumer<BackupException> ifBad) {
        try (Jobs jobs = new Jobs(Vault.FILES_AT_ONCE)) {
            files.forEach(file -> jobs.start(() -> {
                try {
                    byte[] content = vault.get(folder, file);
                    use.accept(content);
                    progress.moved(content.length);
                } catch (BackupException e) {
                    ifBad.accept(e);
                }
            }));
            jobs.finish();
        }
    }
}
