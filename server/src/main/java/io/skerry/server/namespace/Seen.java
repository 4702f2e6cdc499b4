package io.skerry.server.namespace;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.api.internal.Digests;
import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;

/** An object as a proposer saw it, so that what it decided from that is applied to that state or not at all. */
public record Seen(long inode, long written, long traits) {
    static Seen of(long inode, StoredObject object) {
        byte[] traits = new Encoder().with(object.traits(), Traits::write).toBytes();
        return new Seen(inode, object.written(), new Decoder(Digests.sha256().digest(traits)).fixed());
    }

    /** The proposer may look again, and decide anew. */
    static StoreException outdated() {
        return new StoreException(Refusal.STALE_FILE, "The object has changed meanwhile");
    }

    void write(Encoder out) {
        out.number(inode).fixed(written).fixed(traits);
    }

    static Seen read(Decoder in) {
        return new Seen(in.number(), in.fixed(), in.fixed());
    }
}
