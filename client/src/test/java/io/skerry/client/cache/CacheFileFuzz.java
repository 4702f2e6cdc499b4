package io.skerry.client.cache;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.IntStream;

/**
 * The cache's file. An input is its header, whose checksums are put right, and then edits of the rest: four bytes for a
 * place near an entry or a record, and eight to put there. Any damage must be a miss, and the file must stay usable.
 */
public final class CacheFileFuzz implements Closeable {
    private static final int EDIT_BYTES = Integer.BYTES + Long.BYTES;

    private final List<Sample> samples = List.of(new Sample(1, 100), new Sample(2, 30));
    private final Sample added = new Sample(3, 50);
    private final Path file;
    private final DiskTier disk;
    private final byte[] sound;
    /** Where the file has more than zeros, in steps of eight bytes. */
    private final int[] places;

    public CacheFileFuzz(Path folder) throws IOException {
        file = folder.resolve(Ring.FILE_NAME);
        disk = new DiskTier(folder, OptionalLong.of(CacheOptions.MIN_DISK_BYTES), Sample.SECRET);
        for (Sample sample : samples) {
            disk.put(sample.content.block(0), sample.bytes);
        }
        sound = Files.readAllBytes(file);
        places = IntStream.range(RingHeader.PAGE_BYTES / Long.BYTES, sound.length / Long.BYTES)
                .map(at -> at * Long.BYTES)
                .filter(at -> ByteBuffer.wrap(sound).getLong(at) != 0).toArray();
    }

    public List<byte[]> seeds() {
        return List.of(Arrays.copyOf(sound, RingHeader.BYTES), Arrays.copyOf(sound, RingHeader.BYTES + EDIT_BYTES));
    }

    public boolean accepts(byte[] input) throws IOException {
        ByteBuffer bytes = ByteBuffer.wrap(sound.clone());
        // The magic word and the format stay: a newer format is rightly left alone for good.
        ByteBuffer edits = ByteBuffer.wrap(Arrays.copyOf(input, Math.max(input.length, RingHeader.BYTES)));
        bytes.put(0, new RingHeader(edits.getLong(16), edits.getLong(24)).toBytes(), 0, RingHeader.BYTES);
        for (edits.position(RingHeader.BYTES); edits.remaining() >= EDIT_BYTES;) {
            bytes.putLong(places[Math.floorMod(edits.getInt(), places.length)], edits.getLong());
        }
        Files.write(file, bytes.array());
        boolean hit = false;
        for (Sample sample : samples) {
            DiskTier.Found found = disk.get(sample.content.block(0));
            if (found != null) {
                assertThat(found.bytes).isEqualTo(sample.bytes);
                hit = true;
            }
        }
        // The first write may be the one that takes the head past its limit.
        disk.put(added.content.block(0), added.bytes);
        disk.put(added.content.block(0), added.bytes);
        assertThat(disk.get(added.content.block(0))).as("the block just added").isNotNull();
        return hit;
    }

    @Override
    public void close() {
        disk.close();
    }
}
