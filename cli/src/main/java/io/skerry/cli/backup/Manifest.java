package io.skerry.cli.backup;

import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import io.skerry.server.codec.FormatException;
import io.skerry.server.codec.Id;
import io.skerry.server.control.SavedControl;
import io.skerry.server.control.SavedControl.SavedBucket;
import io.skerry.server.namespace.BucketRow;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** What one backup consists of. It is written last, so a backup that has one is complete. */
public record Manifest(String name, SavedControl control, List<Image> images) {
    /**
     * One moment of a bucket.
     *
     * @param row the bucket's own
     * @param rowPages the files with all other rows but those of chunks
     * @param chunkPages the files with those, in the order of their ids, each with the pack that has its blob
     */
    public record Image(long bucket, BucketRow row, List<Id> rowPages, List<Id> chunkPages) {}

    public long objects() {
        return images.stream().mapToLong(image -> image.row().usedObjects()).sum();
    }

    public long bytes() {
        return images.stream().mapToLong(image -> image.row().usedBytes()).sum();
    }

    /** Just these buckets, or with none named all. */
    public Manifest only(List<String> names) {
        List<SavedBucket> chosen = choose(control, names, "Backup " + name);
        Set<Long> ids = chosen.stream().map(bucket -> bucket.record().id()).collect(Collectors.toSet());
        return new Manifest(name, control.withBuckets(chosen),
                images.stream().filter(image -> ids.contains(image.bucket())).toList());
    }

    static List<SavedBucket> choose(SavedControl control, List<String> names, String owner) {
        for (String name : names) {
            if (control.buckets().stream().noneMatch(bucket -> bucket.record().name().equals(name))) {
                throw new BackupException(owner + " has no bucket named " + name);
            }
        }
        return control.buckets().stream().filter(bucket -> names.isEmpty() || names.contains(bucket.record().name()))
                .toList();
    }

    byte[] encode() {
        return new Encoder().bytes(control.encode())
                .list(images, (image, out) -> out.number(image.bucket()).bytes(image.row().encode())
                        .list(image.rowPages(), (id, to) -> to.id(id)).list(image.chunkPages(), (id, to) -> to.id(id)))
                .toBytes();
    }

    static Manifest decode(String name, byte[] content) {
        Decoder in = new Decoder(content);
        SavedControl control = SavedControl.decode(in.bytes());
        List<Image> images = in.list(from -> new Image(from.number(), BucketRow.decode(from.bytes()),
                from.list(Decoder::id), from.list(Decoder::id)));
        // A restore pairs them by position.
        if (!images.stream().map(Image::bucket).toList()
                .equals(control.buckets().stream().map(bucket -> bucket.record().id()).toList())) {
            throw new FormatException("Its images are not those of its buckets");
        }
        return new Manifest(name, control, images);
    }
}
