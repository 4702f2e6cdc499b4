package io.skerry.cli.backup;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.skerry.api.internal.Digests;
import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import io.skerry.server.codec.FormatException;
import io.skerry.server.codec.Id;
import io.skerry.server.control.SavedControl;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * A manifest as it is stored. Its checksum needs no key, which is how damage is told from a wrong secret.
 *
 * @param lock the cluster's wrapped keys, which the cluster secret of that time opens
 */
@SuppressWarnings("ArrayRecordComponent")
public record ManifestFile(String name, SavedControl lock, byte[] sealed) {
    private static final String FOLDER = "backups";
    private static final byte[] MAGIC = "SKERRYBK".getBytes(US_ASCII);
    private static final int FORMAT = 1;
    private static final int CHECKSUM_BYTES = 32;
    private static final DateTimeFormatter NAMES = DateTimeFormatter.ofPattern("uuuuMMdd-HHmmss-SSS", Locale.ROOT)
            .withZone(ZoneOffset.UTC);
    private static final Pattern NAME = Pattern.compile("\\d{8}-\\d{6}-\\d{3}-[0-9a-f]{4}");

    static String nameFor(Instant begun) {
        return NAMES.format(begun) + "-" + Id.random().toString().substring(0, 4);
    }

    /** The oldest first. */
    public static List<String> names(Repository repository) throws IOException {
        return repository.list(FOLDER).stream().filter(ManifestFile::isName).sorted().toList();
    }

    public static ManifestFile read(Repository repository, String name) throws IOException {
        String path = pathOf(name);
        byte[] file = repository.get(path).orElseThrow(() -> new BackupException(path + " is missing"));
        byte[] body = Arrays.copyOf(file, Math.max(0, file.length - CHECKSUM_BYTES));
        if (body.length <= MAGIC.length
                || !Arrays.equals(Digests.sha256().digest(body), Arrays.copyOfRange(file, body.length, file.length))) {
            throw new BackupException(path + " is damaged or cut short");
        }
        try {
            Decoder in = new Decoder(body, MAGIC.length).version("backup", FORMAT);
            return new ManifestFile(name, SavedControl.decode(in.bytes()), in.rest());
        } catch (FormatException e) {
            throw new BackupException(path + ": " + e.getMessage());
        }
    }

    /** Returns the bytes written. */
    static int write(Manifest manifest, Repository repository, Vault vault) throws IOException {
        String path = pathOf(manifest.name());
        byte[] body = new Encoder().raw(MAGIC).tag(FORMAT).bytes(manifest.control().lock().encode())
                .raw(vault.seal(path, manifest.encode())).toBytes();
        byte[] file = new Encoder().raw(body).raw(Digests.sha256().digest(body)).toBytes();
        repository.put(path, file);
        return file.length;
    }

    public String clusterId() {
        return lock.cluster().id().toString();
    }

    /** When the backup began. */
    public Instant begun() {
        return begun(name);
    }

    Manifest open(Vault vault) {
        try {
            return Manifest.decode(name, vault.open(pathOf(name), sealed));
        } catch (FormatException e) {
            throw new BackupException(pathOf(name) + ": " + e.getMessage());
        }
    }

    /** A stray file is no backup, even if its name has the right digits. */
    private static boolean isName(String name) {
        try {
            return NAME.matcher(name).matches() && begun(name) != null;
        } catch (DateTimeException _) {
            return false;
        }
    }

    private static Instant begun(String name) {
        return NAMES.parse(name.substring(0, name.lastIndexOf('-')), Instant::from);
    }

    private static String pathOf(String name) {
        return FOLDER + "/" + name;
    }
}
