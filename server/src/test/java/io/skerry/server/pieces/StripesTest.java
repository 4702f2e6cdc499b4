package io.skerry.server.pieces;

import static io.skerry.server.crypto.Sealer.SEALED_FRAME_BYTES;
import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.Protection;
import io.skerry.server.Seeds;
import io.skerry.server.blob.PieceKey;
import io.skerry.server.codec.Id;
import io.skerry.server.crypto.Sealer;
import io.skerry.server.erasure.ReedSolomon;
import io.skerry.server.namespace.Blob;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class StripesTest {
    private final Random random = new Random(Seeds.next("Stripes"));

    @Test
    void everyCopyIsTheWholeBlobUnderOneKey() {
        Stripes stripes = stripes(2 * Sealer.FRAME_BYTES + 1, 1);

        assertThat(stripes.piece(0, 1).length()).isEqualTo(2 * SEALED_FRAME_BYTES + 1 + Sealer.TAG_BYTES);
        assertThat(stripes.piece(2, 1)).isEqualTo(stripes.piece(0, 1));
    }

    @Test
    void framesAreDealtToTheDataPiecesInTurn() {
        Stripes stripes = stripes(4 * Sealer.FRAME_BYTES + 100, 3);
        List<byte[]> frames = Stream.generate(this::noise).limit(5).toList();
        int tail = 100 + Sealer.TAG_BYTES;

        assertThat(stripes.rowsOf(0, frames, this::noise)).containsExactly(frames.get(0), frames.get(3));
        assertThat(stripes.rowsOf(1, frames, this::noise)).containsExactly(frames.get(1), frames.get(4));
        assertThat(stripes.rowsOf(2, frames, this::noise)).containsExactly(frames.get(2));
        assertThat(IntStream.range(0, 4).map(number -> stripes.lengthAt(number, 1)))
                .containsExactly(SEALED_FRAME_BYTES, tail, 0, SEALED_FRAME_BYTES);
    }

    @Test
    void dataPiecesHoldTheBlobWithoutPaddingAndParityIsAsLongAsTheFirst() {
        for (int dataPieces = 1; dataPieces <= Protection.MAX_DATA_PIECES; dataPieces++) {
            for (int frames = dataPieces; frames <= 64; frames++) {
                for (int tail : new int[]{1, 1 + random.nextInt(Sealer.FRAME_BYTES), Sealer.FRAME_BYTES}) {
                    Stripes stripes = stripes((frames - 1) * Sealer.FRAME_BYTES + tail, dataPieces);
                    int[] lengths = IntStream.rangeClosed(0, dataPieces)
                            .map(number -> stripes.piece(number, 1).length()).toArray();

                    assertThat(IntStream.range(0, dataPieces).map(stripes::rows).sum()).as("%s", stripes)
                            .isEqualTo(frames);
                    assertThat(Arrays.stream(lengths, 0, dataPieces).sum()).as("%s", stripes)
                            .isEqualTo(stripes.sealedLength());
                    assertThat(lengths[dataPieces]).as("%s", stripes).isEqualTo(lengths[0]);
                }
            }
        }
    }

    @Test
    void noTwoPiecesOfAnyCodesShareAKey() {
        Stripes copy = stripes(4 << 20, 1);
        List<PieceKey> keys = new ArrayList<>(List.of(copy.key(0)));
        for (int dataPieces = 2; dataPieces <= Protection.MAX_DATA_PIECES; dataPieces++) {
            IntStream.range(0, dataPieces + Protection.MAX_SPARE_PIECES).mapToObj(copy.withDataPieces(dataPieces)::key)
                    .forEach(keys::add);
        }

        assertThat(keys).doesNotHaveDuplicates();
    }

    @Test
    void anyKPiecesGiveEveryFrameBackWhateverLiesBeyondTheirEnds() {
        for (int run = 0; run < 8; run++) {
            int dataPieces = 2 + random.nextInt(4);
            Stripes stripes = stripes(random.nextInt(dataPieces * Sealer.FRAME_BYTES)
                    + (dataPieces - 1 + run % 2) * Sealer.FRAME_BYTES + 1, dataPieces);
            List<byte[]> frames = Stream.generate(this::noise).limit(stripes.frames()).toList();
            int[] have = random.ints(0, dataPieces + 3).distinct().limit(dataPieces).toArray();
            List<List<byte[]>> pieces = Arrays.stream(have)
                    .mapToObj(number -> stripes.rowsOf(number, frames, this::noise)).toList();

            for (int frame = 0; frame < frames.size(); frame++) {
                int row = frame / dataPieces;
                byte[][] inputs = pieces.stream().map(piece -> row < piece.size() ? piece.get(row) : noise())
                        .toArray(byte[][]::new);
                int[] lengths = Arrays.stream(have).map(number -> stripes.lengthAt(number, row)).toArray();
                byte[] decoded = new byte[stripes.lengthAt(frame % dataPieces, row)];
                ReedSolomon.scalar(dataPieces).derive(have, inputs, lengths, new int[]{frame % dataPieces},
                        new byte[][]{decoded}, decoded.length);

                assertThat(Arrays.mismatch(decoded, Arrays.copyOf(frames.get(frame), decoded.length)))
                        .as("frame %d of %s from %s", frame, stripes, Arrays.toString(have)).isEqualTo(-1);
            }
        }
    }

    /** A frame's buffer, as dirty as one that is reused. */
    private byte[] noise() {
        byte[] frame = new byte[SEALED_FRAME_BYTES];
        random.nextBytes(frame);
        return frame;
    }

    private static Stripes stripes(int plainLength, int dataPieces) {
        return Stripes.of(7, new Id(9, 9), new Blob(new Id(2, 2), 1, plainLength, dataPieces, List.of()));
    }
}
