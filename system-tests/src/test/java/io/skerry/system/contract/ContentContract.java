package io.skerry.system.contract;

import static io.skerry.system.Randoms.noise;
import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.ObjectReader;
import io.skerry.api.Refusal;
import io.skerry.api.file.Change;
import io.skerry.api.file.FileLimits;
import io.skerry.api.file.FileMap;
import io.skerry.api.file.Run;
import io.skerry.api.file.Volume;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

interface ContentContract extends VolumeContract {
    @Test
    default void bufferedWritesShowThroughTheirNodeAndCommittingKeepsTheirAttributes() {
        long file = file(ROOT, "file");
        Volume through = volume();
        byte[] bytes = noise(1, 100_000);

        Change change = buffer(through, file, 10, bytes).file();

        assertThat(change.after().size()).isEqualTo(100_010);
        assertThat(change.after().change()).isGreaterThan(change.before().change());
        assertThat(through.directories().lookup(ALICE, ROOT, "file")).isEqualTo(change.after());
        assertThat(through.directories().list(ALICE, ROOT, 0, 1).entries().getFirst().file()).isEqualTo(change.after());
        assertThat(bytesOf(through, file, 10, MIB)).isEqualTo(bytes);
        through.contents().commit(file);
        assertThat(inodes().get(file)).isEqualTo(change.after());
        assertThat(bytesOf(volume(), file, 0, 10)).isEqualTo(new byte[10]);
    }

    @Test
    default void aSparseFileStoresOnlyItsData() throws IOException {
        long file = file(ROOT, "sparse");
        long far = 1L << 50;
        write(file, far, noise(1, 10_000));
        volume().contents().deallocate(ALICE, file, far + 1000, 2000);

        FileMap map = volume().contents().map(ALICE, file, 0, Long.MAX_VALUE);

        assertThat(map.runs()).containsExactly(new Run(0, far, true), new Run(far, 1000, false),
                new Run(far + 1000, 2000, true), new Run(far + 3000, 7000, false));
        assertThat(map.file().storedBytes()).isEqualTo(8000);
        try (ObjectReader reader = objects().open(bucket(), "sparse")) {
            assertThat(read(reader, far - 100_000, 101_000)).startsWith(new byte[100_000])
                    .endsWith(Arrays.copyOf(noise(1, 10_000), 1000));
        }
        assertRefused(Refusal.TOO_LARGE, () -> write(file, FileLimits.FILE_BYTES, new byte[1]));
        assertRefused(Refusal.INVALID_ARGUMENT, () -> write(file, -1, new byte[1]));
    }

    @ParameterizedTest
    @ValueSource(ints = {100, 100_000, 9 * MIB})
    default void anObjectCanBeChangedInPlace(int size) throws IOException {
        byte[] body = noise(size, size);
        String etag = put("key", body).etag();

        write(find(ROOT, "key"), size - 3, text("patched"));

        assertThat(get("key"))
                .isEqualTo(ByteBuffer.allocate(size + 4).put(body, 0, size - 3).put(text("patched")).array());
        assertThat(objects().head(bucket(), "key").etag()).isNotEqualTo(etag);
    }

    @Test
    default void aGetNeverMixesTwoStates() throws IOException {
        long file = file(ROOT, "file");
        write(file, 0, noise(1, 100_000));
        write(file, 100_000, noise(2, 100_000));

        try (ObjectReader reader = objects().open(bucket(), "file")) {
            write(file, 150_000, text("later"));
            assertThat(read(reader, 0, 100_000)).isEqualTo(noise(1, 100_000));
            assertRefused(Refusal.UNAVAILABLE, () -> read(reader, 100_000, 100_000));
        }
    }

    @Test
    default void racingAppendsAllLandWhole() throws Exception {
        long file = file(ROOT, "log");

        race(12, i -> volume().contents().append(ALICE, file, ByteBuffer.wrap(noise(i, 1000))));

        assertThat(inodes().get(file).size()).isEqualTo(12_000);
        assertThat(IntStream.range(0, 12).mapToObj(i -> bytesOf(volume(), file, i * 1000L, 1000)))
                .containsExactlyInAnyOrderElementsOf(IntStream.range(0, 12).mapToObj(i -> noise(i, 1000)).toList());
    }

    @Test
    default void aRaisedFenceRefusesOlderWrites() {
        long file = file(ROOT, "file");
        long fence = inodes().get(file).fence();
        long raised = volume().contents().fence(file, fence).fence();

        assertRefused(Refusal.FENCED, () -> volume().contents().write(ALICE, file, 0, ByteBuffer.allocate(1), fence));
        assertThat(volume().contents().fence(file, fence).fence()).isEqualTo(raised);
        assertThat(volume().contents().write(ALICE, file, 0, ByteBuffer.allocate(1), raised).file().after().size())
                .isOne();
    }
}
