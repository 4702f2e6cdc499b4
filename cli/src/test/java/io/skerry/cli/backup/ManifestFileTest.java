package io.skerry.cli.backup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.skerry.server.codec.Encoder;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ManifestFileTest {
    private static final String NAME = "20300131-120000-000-abcd";

    @TempDir
    Path folder;

    @Test
    void aFileThatIsNamedForNoTimeIsNoBackup() throws IOException {
        Repository repository = new FolderRepository(folder);
        repository.put("backups/" + NAME, new byte[1]);
        repository.put("backups/99999999-999999-999-abcd", new byte[1]);
        assertThat(ManifestFile.names(repository)).containsExactly(NAME);
    }

    @Test
    void whatIsSealedInANewerFormatIsRefusedByName() {
        Vault vault = new Vault(new FolderRepository(folder), new byte[32]);
        byte[] sealed = vault.seal("backups/" + NAME, new Encoder().bytes(new byte[]{2}).toBytes());
        assertThatThrownBy(() -> new ManifestFile(NAME, null, sealed).open(vault)).isInstanceOf(BackupException.class)
                .hasMessageContainingAll(NAME, "run a newer Skerry");
    }

    @Test
    void aPageOfChunksThatIsCutShortIsRefused() {
        assertThatThrownBy(() -> PackedChunk.in(new byte[]{1})).isInstanceOf(BackupException.class);
    }
}
