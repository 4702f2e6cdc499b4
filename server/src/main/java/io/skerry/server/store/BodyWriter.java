package io.skerry.server.store;

import io.skerry.api.BodyOptions;
import io.skerry.api.Expected;
import io.skerry.api.ObjectReader;
import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.api.Writer;
import io.skerry.server.crypto.Sealer;
import io.skerry.server.namespace.Content;
import io.skerry.server.namespace.Draft;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Cuts a body into chunks. While one is sealed, synced and committed on another thread, the next one fills. */
final class BodyWriter<T> implements Writer<T> {

    private static final Executor BACKGROUND = Thread::startVirtualThread;

    private final DataPlane data;
    private final Bucket bucket;
    private final long declaredSize;
    private final boolean mayInline;
    private final BodyDigests digests;
    private final Publisher<T> publisher;
    private final DraftBuilder draft;
    private @Nullable ChunkBuffer filling;
    private @Nullable CompletableFuture<?> storing;
    private long size;
    private boolean waitForMemory = true;
    private boolean usable = true;
    private boolean closed;

    /** Submits the command that makes a body visible. */
    @FunctionalInterface
    interface Publisher<T> {
        T publish(Draft draft, BodyDigests.Result digests);
    }

    BodyWriter(DataPlane data, Bucket bucket, BodyOptions body, boolean mayInline, Publisher<T> publisher) {
        Rules.checkBodySize(body.size());
        data.checkRoom(Math.max(0, body.size()));
        this.data = data;
        this.bucket = bucket;
        this.declaredSize = body.size();
        this.mayInline = mayInline && bucket.mayInline();
        this.digests = new BodyDigests(data, body.md5(), body.checksum());
        this.publisher = publisher;
        this.draft = new DraftBuilder(data, bucket);
        data.frames().admit(bucket.tenant());
    }

    /** Writes a range of another object, commits and closes. */
    T copyFrom(ObjectReader source, long offset, long length) {
        try (this) {
            Sink.drain(source, offset, length, (bytes, start, count) -> write(ByteBuffer.wrap(bytes, start, count)));
            return commit(Expected.NOTHING);
        }
    }

    @Override
    public void write(ByteBuffer bytes) {
        begin();
        Rules.checkBodySize(size + bytes.remaining());
        if (declaredSize >= 0 && size + bytes.remaining() > declaredSize) {
            throw new StoreException(Refusal.INCOMPLETE_BODY,
                    "The body is longer than the " + declaredSize + " bytes that were declared");
        }
        while (bytes.hasRemaining()) {
            int before = bytes.position();
            chunkWithRoom().fill(bytes, digests);
            size += bytes.position() - before;
        }
        usable = true;
    }

    @Override
    public T commit(Expected expected) {
        begin();
        if (declaredSize >= 0 && size != declaredSize) {
            throw new StoreException(Refusal.INCOMPLETE_BODY,
                    "The body has " + size + " of the " + declaredSize + " bytes that were declared");
        }
        boolean inline = mayInline && size <= Content.Inline.MAX_BYTES;
        if (filling != null && !inline && size <= Sealer.FRAME_BYTES && digests.hasMd5()) {
            storeBeforeHashing(filling.frames().getFirst());
            dropFilling();
        }
        BodyDigests.Result result = digests.finish(expected);
        if (filling != null && inline) {
            byte[] sealed = Sealer.sealInline(bucket.key(), filling.frames().getFirst(), (int) size);
            dropFilling();
            return publisher.publish(new Draft(size, new Content.Inline(sealed), List.of()), result);
        }
        awaitStoring();
        if (filling != null) {
            draft.add(data.store(bucket, filling));
            dropFilling();
        }
        return draft.publish(finished -> publisher.publish(finished, result));
    }

    @Override
    public void close() {
        if (closed) {
            return;
        }
        closed = true;
        usable = false;
        if (storing != null) {
            // The body is being discarded, so it no longer matters whether this chunk arrived.
            storing.handle((_, _) -> true).join();
        }
        digests.settle();
        dropFilling();
        draft.close();
        data.frames().leave(bucket.tenant());
    }

    /** A write that fails may have dropped bytes, so only one that returns makes the writer usable again. */
    private void begin() {
        if (!usable) {
            throw new IllegalStateException("The writer has failed, committed or been closed");
        }
        usable = false;
    }

    /** Bodies that wait for one sync can then share one pass of MD5. The copy is the transfer's second own frame. */
    private void storeBeforeHashing(byte[] plain) {
        byte[] copy = data.frames().take();
        try {
            System.arraycopy(plain, 0, copy, 0, (int) size);
            digests.offer();
            draft.add(data.store(bucket, List.of(copy), (int) size));
        } finally {
            digests.settle();
            data.frames().give(copy);
        }
    }

    /** A full chunk is sent off only when more bytes come, so the last one always goes with the commit. */
    private ChunkBuffer chunkWithRoom() {
        if (filling != null && filling.isFull()) {
            digests.settle();
            awaitStoring();
            ChunkBuffer full = filling;
            if (bucket.record().settings().dedup()) {
                return nextOfFixedSize(full);
            }
            filling = null;
            if (full.isLeased()) {
                stageInBackground(full);
            } else {
                stageAndClose(full);
            }
        }
        if (filling == null) {
            filling = new ChunkBuffer(data.frames(), lease());
        }
        return filling;
    }

    /** Cannot cut a smaller chunk and must not fail midway, so without a second lease it uses the first again. */
    private ChunkBuffer nextOfFixedSize(ChunkBuffer full) {
        int frames = framesToLease();
        if (frames > 0 && !data.frames().tryLease(frames)) {
            draft.add(data.store(bucket, full));
            full.clear();
            draft.stage();
            return full;
        }
        ChunkBuffer next = new ChunkBuffer(data.frames(), frames);
        filling = next;
        stageInBackground(full);
        return next;
    }

    /** For the next chunk: none if the transfer's own frames hold the rest of the body. */
    private int framesToLease() {
        long left = declaredSize < 0 ? Long.MAX_VALUE : declaredSize - size;
        int frames = (int) Math.min(ChunkBuffer.MAX_FRAMES, Math.ceilDiv(left, Sealer.FRAME_BYTES));
        return frames <= FrameBudget.OWN_FRAMES ? 0 : frames;
    }

    private int lease() {
        int frames = framesToLease();
        if (frames == 0) {
            return 0;
        }
        if (bucket.record().settings().dedup()) {
            // Equal bodies must be cut at equal places.
            return data.frames().leaseExactly(frames);
        }
        int leased = data.frames().leaseUpTo(frames, waitForMemory);
        waitForMemory = leased > 0;
        return leased;
    }

    private void stageInBackground(ChunkBuffer full) {
        storing = CompletableFuture.runAsync(() -> stageAndClose(full), BACKGROUND);
    }

    private void stageAndClose(ChunkBuffer full) {
        try (full) {
            draft.add(data.store(bucket, full));
        }
        draft.stage();
    }

    private void awaitStoring() {
        try {
            if (storing != null) {
                storing.join();
                storing = null;
            }
        } catch (CompletionException e) {
            throw e.getCause() instanceof StoreException refusal ? refusal : e;
        }
    }

    private void dropFilling() {
        if (filling != null) {
            filling.close();
            filling = null;
        }
    }
}
