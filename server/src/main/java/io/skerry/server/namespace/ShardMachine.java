package io.skerry.server.namespace;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import io.skerry.server.codec.Id;
import io.skerry.server.kv.MutableRows;
import io.skerry.server.namespace.BucketRow.State;
import io.skerry.server.namespace.ShardCommand.AbandonStream;
import io.skerry.server.namespace.ShardCommand.AbortUpload;
import io.skerry.server.namespace.ShardCommand.CompleteUpload;
import io.skerry.server.namespace.ShardCommand.CreateUpload;
import io.skerry.server.namespace.ShardCommand.DeleteBucket;
import io.skerry.server.namespace.ShardCommand.DeleteObjects;
import io.skerry.server.namespace.ShardCommand.EndEpoch;
import io.skerry.server.namespace.ShardCommand.Found;
import io.skerry.server.namespace.ShardCommand.MarkPurged;
import io.skerry.server.namespace.ShardCommand.OpenBucket;
import io.skerry.server.namespace.ShardCommand.PurgeRows;
import io.skerry.server.namespace.ShardCommand.PutObject;
import io.skerry.server.namespace.ShardCommand.PutPart;
import io.skerry.server.namespace.ShardCommand.Reap;
import io.skerry.server.namespace.ShardCommand.StageExtents;
import io.skerry.server.raft.Machine;

/** Applies {@link ShardCommand}s. */
public final class ShardMachine implements Machine {
    @Override
    public byte[] apply(long scope, byte[] encoded, MutableRows rows) {
        Decoder in = new Decoder(encoded);
        long now = in.fixed();
        ShardCommand command = CommandCodec.read(in);
        BucketView view = new BucketView(rows, scope);
        if (command instanceof Found(Id cluster)) {
            rows.put(Keys.SHARD, new Encoder().tag(ShardView.FORMAT).id(cluster).toBytes());
            return Bytes.EMPTY;
        }
        if (command instanceof OpenBucket && view.bucket() != null) {
            return Bytes.EMPTY;
        }
        Edit edit = new Edit(rows, view, bucketFor(command, view), now);
        byte[] result = apply(command, edit);
        edit.saveBucket();
        return result;
    }

    private static BucketRow bucketFor(ShardCommand command, BucketView view) {
        if (command instanceof OpenBucket) {
            return new BucketRow();
        }
        if (command instanceof PurgeRows || command instanceof MarkPurged) {
            BucketRow bucket = view.bucket();
            if (bucket == null || bucket.state == State.LIVE) {
                throw new StoreException(Refusal.INVALID_REQUEST, "Only a deleted bucket can be purged");
            }
            return bucket;
        }
        return view.liveBucket();
    }

    private static byte[] apply(ShardCommand command, Edit edit) {
        switch (command) {
            case Found _ -> throw new IllegalArgumentException("Founding concerns no bucket");
            case OpenBucket _ -> new Tree(edit).createRoot();
            case DeleteBucket _ -> delete(edit.bucket);
            case PurgeRows(var from) -> {
                return new Reaping(edit).purge(from);
            }
            case MarkPurged _ -> edit.bucket.state = State.PURGED;
            case PutObject(var key, var description, var draft, var precondition) -> {
                Content content = new References(edit).adopt(draft);
                new Tree(edit).put(key, new StoredObject(draft.size(), edit.now, description, content), precondition);
            }
            case DeleteObjects(var keys, var precondition) -> keys
                    .forEach(key -> new Tree(edit).delete(key, precondition));
            case StageExtents(var stream, var node, var offset, var references) -> new References(edit)
                    .stage(stream, node, offset, references);
            case AbandonStream(var stream) -> new References(edit).abandon(stream);
            case CreateUpload create -> {
                return new Multipart(edit).create(create).toBytes();
            }
            case PutPart part -> new Multipart(edit).putPart(part);
            case CompleteUpload complete -> new Multipart(edit).complete(complete);
            case AbortUpload abort -> new Multipart(edit).abort(abort);
            case Reap(var numbers) -> new Reaping(edit).reap(numbers);
            case EndEpoch(var epoch) -> edit.bucket.epoch += edit.bucket.epoch == epoch ? 1 : 0;
        }
        return Bytes.EMPTY;
    }

    private static void delete(BucketRow bucket) {
        if (bucket.objects > 0) {
            throw new StoreException(Refusal.BUCKET_NOT_EMPTY, "The bucket is not empty");
        }
        bucket.state = State.DELETED;
    }
}
