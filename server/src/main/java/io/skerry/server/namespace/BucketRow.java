package io.skerry.server.namespace;

import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;

/** A bucket's state and counters. The command being applied changes them in place. */
public final class BucketRow {
    private static final int FORMAT = 1;
    private static final int NOBODY = 65534;

    /** Stored by position, so new states go last. A bucket only moves forward, and its row is never removed. */
    public enum State {
        LIVE,
        /** Deleted, with rows or pieces still to be removed. */
        DELETED,
        PURGED
    }

    State state = State.LIVE;
    long epoch = 1;
    /** The source of inode numbers, cookies, upload numbers and places in the garbage queue. */
    long lastNumber = Inode.ROOT;
    long objects;
    long bytes;
    long garbage;
    long stagedStreams;
    /** The owner and modes of what is made through S3. */
    int uid = NOBODY;
    int gid = NOBODY;
    int fileMode = 0666;
    int directoryMode = 0777;

    BucketRow() {}

    public State state() {
        return state;
    }

    /** The epoch to stamp on a piece that is placed now. */
    public long epoch() {
        return epoch;
    }

    /** Whether a piece of that epoch can no longer enter a chunk's row. Once true, it stays true. */
    public boolean refusesEpoch(long pieceEpoch) {
        return pieceEpoch < epoch - 1;
    }

    public long objects() {
        return objects;
    }

    public long bytes() {
        return bytes;
    }

    public boolean hasGarbage() {
        return garbage > 0;
    }

    public boolean hasStagedStreams() {
        return stagedStreams > 0;
    }

    long nextNumber() {
        return ++lastNumber;
    }

    @SuppressWarnings("EnumOrdinal")
    void write(Encoder out) {
        out.tag(FORMAT).tag(state.ordinal()).number(epoch).number(lastNumber).number(objects).number(bytes)
                .number(garbage).number(stagedStreams).number(uid).number(gid).number(fileMode).number(directoryMode);
    }

    @SuppressWarnings("EnumOrdinal")
    static BucketRow read(Decoder in) {
        in.version("bucket row", FORMAT);
        BucketRow row = new BucketRow();
        row.state = State.values()[in.tag()];
        row.epoch = in.number();
        row.lastNumber = in.number();
        row.objects = in.number();
        row.bytes = in.number();
        row.garbage = in.number();
        row.stagedStreams = in.number();
        row.uid = (int) in.number();
        row.gid = (int) in.number();
        row.fileMode = in.count();
        row.directoryMode = in.count();
        return row;
    }
}
