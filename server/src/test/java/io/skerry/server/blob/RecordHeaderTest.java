package io.skerry.server.blob;

import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.server.codec.Encoder;
import io.skerry.server.codec.Id;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RecordHeaderTest {
    private static final long ADDRESS = Address.of(1, 500);

    /** Its length, kind, synced offset, and the length of its piece. */
    @ParameterizedTest
    @CsvSource({"9, 40", "11, 2", "11, 0", "28, 1", "84, 1", "84, -1", "85, 2"})
    void aHeaderThatCannotBeIsNotSoundWhateverItsChecksumSays(int at, byte value) {
        Piece piece = new Piece(new PieceKey(7, new Id(0, 1), 0), new Id(1, 3), 1, 10);
        ByteBuffer file = ByteBuffer.allocate(200).put(0, new RecordHeader(Rig.CLUSTER, 500, 0,
                new StoredPiece(piece, ADDRESS, FrameChecksums.of(piece, Rig.framesOf(piece)))).encode(ADDRESS));
        assertThat(RecordHeader.decode(withChecksum(file, ADDRESS), ADDRESS)).isNotNull();
        assertThat(RecordHeader.decode(withChecksum(file.put(at, value), ADDRESS), ADDRESS)).isNull();
    }

    /** Puts right the checksum of the header that a buffer starts with. */
    static ByteBuffer withChecksum(ByteBuffer header, long address) {
        CRC32C crc = new CRC32C();
        crc.update(new Encoder().fixed(address).toBytes());
        crc.update(header.slice(Long.BYTES, RecordHeader.claimedBytes(header) - Long.BYTES));
        return header.putInt(Integer.BYTES, (int) crc.getValue());
    }
}
