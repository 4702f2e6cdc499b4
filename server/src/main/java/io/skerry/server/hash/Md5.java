package io.skerry.server.hash;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** The MD5 of one body, put off so that it can be computed together with others. For one thread. */
public final class Md5 {
    private static final int BLOCK = ScalarMd5.BLOCK_BYTES;
    /** Less is hashed sooner than it could be handed over. */
    private static final int LEAST_SHARED_BLOCKS = (8 << 10) / BLOCK;
    private static final int OFFER_BYTES = 256 << 10;
    /** A long body's hashing lags by this much, so that whoever hashes another finds blocks of it to take along. */
    private static final int LAG_BLOCKS = (1 << 20) / BLOCK;

    private final Md5Pool pool;
    private final Backlog backlog = new Backlog();
    /** The start of a block, with room for the padding. */
    private byte[] tail = new byte[2 * BLOCK];
    /** Of what has gone into the backlog or the tail. */
    private long length;
    /** What was lent last. It may yet grow, so that a body which trickles in costs no more than another. */
    private byte[] lent = tail;
    private int lentFrom;
    private int lentTo;
    private int unofferedBlocks;
    private Md5Pool.@Nullable Job job;

    Md5(Md5Pool pool) {
        this.pool = pool;
    }

    /** Adds bytes, which must stay as they are until {@link #settle} returns. That must follow. */
    @SuppressWarnings("ReferenceEquality") // it grows only within one array
    public void lend(byte[] bytes, int offset, int count) {
        if (bytes != lent || offset != lentTo) {
            cutLent();
            lent = bytes;
            lentFrom = offset;
        }
        lentTo = offset + count;
        if (unofferedBlocks * BLOCK + lentTo - lentFrom >= OFFER_BYTES) {
            offer();
            awaitOffered(LAG_BLOCKS);
        }
    }

    /** Lets other threads hash what was lent, while this one does something else. */
    public void offer() {
        cutLent();
        if (unofferedBlocks >= LEAST_SHARED_BLOCKS) {
            job = job != null ? job : pool.newJob(backlog);
            pool.offer(job, unofferedBlocks);
            unofferedBlocks = 0;
        }
    }

    /** Returns once all that was lent has been hashed. */
    public void settle() {
        offer();
        awaitOffered(0);
        backlog.hashAlone(unofferedBlocks);
        unofferedBlocks = 0;
    }

    /** Ends the body. */
    public byte[] digest() {
        settle();
        int held = (int) (length % BLOCK);
        int blocks = held < BLOCK - Long.BYTES ? 1 : 2;
        tail[held] = (byte) 0x80;
        ByteBuffer.wrap(tail).order(ByteOrder.LITTLE_ENDIAN).putLong(blocks * BLOCK - Long.BYTES, length * Byte.SIZE);
        ScalarMd5.compress(backlog.state, tail, 0, blocks);
        ByteBuffer digest = ByteBuffer.allocate(ScalarMd5.STATE_WORDS * Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        digest.asIntBuffer().put(backlog.state);
        return digest.array();
    }

    /** Cuts what was lent last into blocks. */
    private void cutLent() {
        int count = lentTo - lentFrom;
        int held = (int) (length % BLOCK);
        int head = held == 0 ? 0 : Math.min(count, BLOCK - held);
        System.arraycopy(lent, lentFrom, tail, held, head);
        if (held + head == BLOCK) {
            addBlocks(tail, 0, 1);
            tail = new byte[2 * BLOCK];
        }
        int rest = (count - head) % BLOCK;
        addBlocks(lent, lentFrom + head, (count - head) / BLOCK);
        System.arraycopy(lent, lentTo - rest, tail, 0, rest);
        length += count;
        lentFrom = lentTo;
    }

    private void addBlocks(byte[] bytes, int offset, int blocks) {
        backlog.add(bytes, offset, blocks);
        unofferedBlocks += blocks;
    }

    private void awaitOffered(int leftBlocks) {
        if (job != null) {
            pool.await(job, leftBlocks);
        }
    }
}
