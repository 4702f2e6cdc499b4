package io.skerry.server.hash;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** The MD5 of one body, put off so that it can be computed together with others. For one thread. */
public final class Md5 {
    private static final int BLOCK = ScalarMd5.BLOCK_BYTES;
    /** Less is hashed sooner than it could be handed over. */
    private static final int LEAST_SHARED_BLOCKS = (8 << 10) / BLOCK;

    private final Md5Pool pool;
    private final Backlog backlog = new Backlog();
    /** The start of a block, with room for the padding. */
    private byte[] tail = new byte[2 * BLOCK];
    private long length;
    private Md5Pool.@Nullable Job offered;

    Md5(Md5Pool pool) {
        this.pool = pool;
    }

    /** Adds bytes, which must stay as they are until {@link #settle} returns. */
    public void lend(byte[] bytes, int offset, int count) {
        awaitOffered();
        int held = (int) (length % BLOCK);
        int head = held == 0 ? 0 : Math.min(count, BLOCK - held);
        System.arraycopy(bytes, offset, tail, held, head);
        if (held + head == BLOCK) {
            backlog.add(tail, 0, 1);
            tail = new byte[2 * BLOCK];
        }
        int rest = (count - head) % BLOCK;
        backlog.add(bytes, offset + head, (count - head) / BLOCK);
        System.arraycopy(bytes, offset + count - rest, tail, 0, rest);
        length += count;
    }

    /** Lets other threads hash what was lent, while this one does something else. {@link #settle} must follow. */
    public void offer() {
        if (offered == null && backlog.blocks() >= LEAST_SHARED_BLOCKS) {
            offered = pool.offer(backlog);
        }
    }

    /** Returns once all that was lent has been hashed. */
    public void settle() {
        offer();
        awaitOffered();
        backlog.hashAlone(backlog.blocks());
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

    private void awaitOffered() {
        if (offered != null) {
            pool.await(offered);
            offered = null;
        }
    }
}
