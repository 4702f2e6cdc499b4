package io.skerry.cli.backup;

import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import io.skerry.server.codec.FormatException;
import io.skerry.server.codec.Id;
import io.skerry.server.namespace.SavedRow;
import java.util.List;

/** A chunk's row, and the pack that has its blob. */
record PackedChunk(SavedRow row, Id pack) {
    void write(Encoder out) {
        out.with(row, SavedRow::write).id(pack);
    }

    static List<PackedChunk> in(byte[] page) {
        try {
            return new Decoder(page).list(from -> new PackedChunk(SavedRow.read(from), from.id()));
        } catch (FormatException e) {
            throw new BackupException("A page of chunks cannot be read: " + e.getMessage());
        }
    }
}
