package io.skerry.server.namespace;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.api.setting.Encryption;
import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;

/**
 * What file calls may do with a file's bytes, whoever makes them.
 *
 * @param room how many more bytes the bucket's quota lets in
 */
public record Allowance(boolean versioned, Encryption.Kind sealing, long room) {
    static Allowance of(BucketRow bucket, Inode inode) {
        StoredObject object = inode.object();
        return new Allowance(bucket.versioning != null,
                object == null ? Encryption.Kind.BUCKET : object.traits().encryption().kind(),
                Math.max(0, bucket.quota.bytes() - bucket.usedBytes()));
    }

    public static StoreException needsCustomerKey() {
        return new StoreException(Refusal.DENIED, "The object is sealed under a customer key, which file calls lack");
    }

    static StoreException readOnly() {
        return new StoreException(Refusal.READ_ONLY, "The files of a bucket that has had versioning are read-only");
    }

    public void checkReadable() {
        if (sealing == Encryption.Kind.CUSTOMER) {
            throw needsCustomerKey();
        }
    }

    /** File writes are sealed under the bucket's key, and must not weaken an object that asked for another. */
    public void checkWritable() {
        if (versioned) {
            throw readOnly();
        }
        if (sealing != Encryption.Kind.BUCKET) {
            throw new StoreException(Refusal.NOT_PERMITTED,
                    "An object under a named or a customer key cannot be changed in place");
        }
    }

    /** Spares a writer bytes that could not land. The command that lands them decides. */
    public void checkGrowth(long bytes) {
        if (bytes > room) {
            throw Quotas.exceeded("bytes");
        }
    }

    void write(Encoder out) {
        out.flag(versioned).named(sealing).number(room);
    }

    static Allowance read(Decoder in) {
        return new Allowance(in.flag(), in.named(Encryption.Kind.class), in.number());
    }
}
