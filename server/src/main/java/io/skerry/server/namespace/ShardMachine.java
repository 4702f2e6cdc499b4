package io.skerry.server.namespace;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import io.skerry.server.codec.Id;
import io.skerry.server.kv.MutableRows;
import io.skerry.server.kv.Rows;
import io.skerry.server.kv.WatchedRows;
import io.skerry.server.namespace.BucketRow.State;
import io.skerry.server.namespace.ShardCommand.AbandonStream;
import io.skerry.server.namespace.ShardCommand.AbortUpload;
import io.skerry.server.namespace.ShardCommand.BeginRescan;
import io.skerry.server.namespace.ShardCommand.CompleteUpload;
import io.skerry.server.namespace.ShardCommand.CreateUpload;
import io.skerry.server.namespace.ShardCommand.DeleteBucket;
import io.skerry.server.namespace.ShardCommand.DeleteObjects;
import io.skerry.server.namespace.ShardCommand.Depart;
import io.skerry.server.namespace.ShardCommand.EndEpoch;
import io.skerry.server.namespace.ShardCommand.Expect;
import io.skerry.server.namespace.ShardCommand.Found;
import io.skerry.server.namespace.ShardCommand.Freeze;
import io.skerry.server.namespace.ShardCommand.Leave;
import io.skerry.server.namespace.ShardCommand.MarkDamaged;
import io.skerry.server.namespace.ShardCommand.Mend;
import io.skerry.server.namespace.ShardCommand.OfLiveBucket;
import io.skerry.server.namespace.ShardCommand.OpenBucket;
import io.skerry.server.namespace.ShardCommand.Purge;
import io.skerry.server.namespace.ShardCommand.PutObject;
import io.skerry.server.namespace.ShardCommand.PutPart;
import io.skerry.server.namespace.ShardCommand.Reap;
import io.skerry.server.namespace.ShardCommand.Rescanned;
import io.skerry.server.namespace.ShardCommand.Scrubbed;
import io.skerry.server.namespace.ShardCommand.StageExtents;
import io.skerry.server.namespace.ShardCommand.TakeRows;
import io.skerry.server.namespace.ShardCommand.Throttle;
import io.skerry.server.raft.Machine;
import java.util.function.Consumer;

/** Applies {@link ShardCommand}s. */
public final class ShardMachine implements Machine {
    @Override
    public byte[] apply(long scope, byte[] encoded, MutableRows rows) {
        Decoder in = new Decoder(encoded);
        long now = in.fixed();
        ShardCommand command = CommandCodec.read(in);
        BucketView view = new BucketView(rows, scope);
        switch (command) {
            case OfLiveBucket change -> {
                return applyToLive(change, new Edit(rows, view, view.liveBucket(), now));
            }
            case Found(Id cluster) -> rows.put(Keys.SHARD, new Encoder().tag(ShardView.FORMAT).id(cluster).toBytes());
            case OpenBucket open -> open(open, rows, view, now);
            case RestoreCommand restore -> Restoring.apply(restore, rows, view, now);
            case Purge _ -> {
                Edit edit = new Edit(rows, view, view.knownBucket(), now);
                new Reaping(edit).purge();
                edit.saveBucket();
            }
            case Leave(long move) -> change(rows, view, bucket -> Moving.leave(bucket, move));
            case Throttle(long move, int allowed) ->
                change(rows, view, bucket -> Moving.throttle(bucket, move, allowed));
            case Freeze(long move) -> change(rows, view,
                    bucket -> Moving.advance(bucket, move, State.LEAVING, State.FROZEN));
            case Depart(long move) -> change(rows, view,
                    bucket -> Moving.advance(bucket, move, State.FROZEN, State.DEPARTED));
            case Expect(long move) -> save(rows, view, Moving.expect(view.bucket(), move));
            case TakeRows(long move, RowPage page) -> save(rows, view,
                    Moving.take(view.knownBucket(), move, page, rows));
        }
        return Bytes.EMPTY;
    }

    @Override
    public byte[] answer(byte[] query, Rows rows) {
        return LookupCodec.answer(query, rows);
    }

    private static void open(OpenBucket command, MutableRows rows, BucketView view, long now) {
        if (view.bucket() == null) {
            Edit edit = new Edit(rows, view, new BucketRow(), now);
            edit.bucket.startUpkeep(command);
            new Tree(edit).createRoot();
            edit.saveBucket();
        }
    }

    private static void change(MutableRows rows, BucketView view, Consumer<BucketRow> change) {
        BucketRow bucket = view.knownBucket();
        change.accept(bucket);
        save(rows, view, bucket);
    }

    private static void save(MutableRows rows, BucketView view, BucketRow bucket) {
        new Edit(rows, view, bucket, 0).saveBucket();
    }

    private static byte[] applyToLive(OfLiveBucket command, Edit edit) {
        long bytesBefore = edit.bucket.usedBytes();
        long objectsBefore = edit.bucket.usedObjects();
        byte[] result;
        if (edit.bucket.state == State.LEAVING) {
            Moving.checkThrottle(edit.bucket, command);
            WatchedRows watched = new WatchedRows(edit.rows);
            result = run(command, new Edit(watched, edit.view, edit.bucket, edit.now));
            Moving.journal(edit, watched.changedKeys());
        } else {
            result = run(command, edit);
        }
        Quotas.check(edit.bucket, bytesBefore, objectsBefore, command);
        edit.saveBucket();
        return result;
    }

    private static byte[] run(OfLiveBucket command, Edit edit) {
        switch (command) {
            case DeleteBucket _ -> delete(edit.bucket);
            case ShardCommand.Condemn(var attempt) -> {
                return new Encoder().flag(new Condemning(edit).condemn(attempt)).toBytes();
            }
            case ShardCommand.Spare(var attempt) -> new Condemning(edit).spare(attempt);
            case ShardCommand.Destroy(var attempt) -> new Condemning(edit).destroy(attempt);
            case PutObject(var key, var description, var draft, var precondition) -> {
                Content content = new References(edit).adopt(draft);
                return new Versions(edit, key).put(new StoredObject(draft.size(), edit.now, description, content),
                        precondition);
            }
            case DeleteObjects(var keys, var precondition) -> keys
                    .forEach(key -> new Versions(edit, key).deleteCurrent(precondition));
            case StageExtents(var stream, var node, var offset, var references) -> new References(edit)
                    .stage(stream, node, offset, references);
            case AbandonStream(var stream) -> new References(edit).abandon(stream);
            case CreateUpload create -> {
                return new Multipart(edit).create(create).toBytes();
            }
            case PutPart part -> new Multipart(edit).putPart(part);
            case CompleteUpload complete -> {
                return new Multipart(edit).complete(complete);
            }
            case AbortUpload abort -> new Multipart(edit).abort(abort);
            case Reap(var numbers) -> new Reaping(edit).reap(numbers);
            case EndEpoch(var epoch) -> edit.bucket.epoch += edit.bucket.epoch == epoch ? 1 : 0;
            case BeginRescan(var generation) -> new Repairs(edit).beginRescan(generation);
            case Rescanned rescanned -> new Repairs(edit).rescanned(rescanned);
            case Mend(var mendings) -> {
                return new Repairs(edit).mend(mendings);
            }
            case MarkDamaged(var pieces) -> {
                return new Encoder().number(new Repairs(edit).markDamaged(pieces)).toBytes();
            }
            case Scrubbed(var scrub) -> new Repairs(edit).scrubbed(scrub);
            case ShardCommand.SetFileDefaults(var defaults) -> new Tree(edit).setDefaults(defaults);
            case ShardCommand.Requested requested -> {
                return new Receipts(edit).apply(requested, () -> run(requested.command(), edit));
            }
            case ShardCommand.Recall(var request) -> {
                return new Encoder().with(new Receipts(edit).recall(request), Receipt::write).toBytes();
            }
            case ShardCommand.Forget(var beforeMillis) ->
                new Receipts(edit).forget(beforeMillis, Reaping.ROWS_PER_COMMAND);
            case ObjectCommand object -> {
                return ObjectCommands.apply(object, edit);
            }
            case FileCommand<?> file -> {
                return FileCommands.apply(file, edit);
            }
        }
        return Bytes.EMPTY;
    }

    private static void delete(BucketRow bucket) {
        if (bucket.objects > 0 || bucket.historyRows > 0) {
            throw new StoreException(Refusal.BUCKET_NOT_EMPTY, bucket.objects > 0
                    ? "The bucket is not empty"
                    : "The bucket still has noncurrent versions or delete markers");
        }
        if (bucket.state == State.LEAVING) {
            throw BucketView.moving();
        }
        bucket.state = State.DELETED;
    }
}
