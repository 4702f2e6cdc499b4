package io.skerry.server.endpoint;

import io.skerry.api.Refusal;
import io.skerry.api.Store;
import io.skerry.api.StoreException;
import io.skerry.api.file.Volume;
import io.skerry.api.gateway.Caller;
import io.skerry.api.gateway.Facts;
import io.skerry.client.wire.Codecs;
import io.skerry.client.wire.Flow;
import io.skerry.client.wire.Frame;
import io.skerry.client.wire.In;
import io.skerry.client.wire.Member;
import io.skerry.client.wire.Operation;
import io.skerry.client.wire.Out;
import io.skerry.client.wire.Protocol;
import io.skerry.client.wire.Refusals;
import io.skerry.client.wire.RequestId;
import io.skerry.client.wire.WireException;
import io.skerry.server.control.NodeRecord;
import io.skerry.server.namespace.BucketView;
import io.skerry.server.namespace.Request;
import io.skerry.server.store.Bucket;
import io.skerry.server.store.Requests;
import java.nio.ByteBuffer;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One call being served, on its own thread. Nothing of the store is given out until the argument has been read whole. */
final class Call {
    private static final Logger LOG = LoggerFactory.getLogger(Call.class);
    private static final Logger ACCESS = LoggerFactory.getLogger("skerry.access");
    /** For a client that neither sends a body on nor takes one. */
    private static final long PATIENCE_NANOS = TimeUnit.MINUTES.toNanos(2);
    private static final long CLOCK_SKEW_MILLIS = TimeUnit.SECONDS.toMillis(30);

    /** Those whose results can take megabytes, which are held until the client has taken them. */
    private static final Set<Operation<?>> LISTINGS = Set.of(Operation.LIST, Operation.LIST_VERSIONS,
            Operation.LIST_PARTS, Operation.LIST_UPLOADS, Operation.LIST_DIRECTORY, Operation.LIST_BUCKETS);

    final long id;
    final Flow flow = new Flow(Protocol.CLIENT_CREDIT, Protocol.NODE_CREDIT, 1);
    /** The argument. */
    In in;
    private final Session session;
    private final Frame first;
    private final Budgets budgets;
    private long bucketId;
    private @Nullable Bucket bucket;
    private @Nullable RequestId request;
    private @Nullable Store store;
    private String tenant = "";
    private boolean hasListingTurn;
    private int window;
    private int consumed;
    private int queued;
    private @Nullable Operation<?> operation;
    private @Nullable Refusal refused;
    private long receivedBytes;
    private long sentBytes;

    Call(Session session, Frame first) {
        this.session = session;
        this.first = first;
        this.id = first.call();
        this.in = first.payload();
        this.budgets = session.shared.budgets();
    }

    /** If it throws, the call may have had no answer. */
    void run() {
        long startNanos = System.nanoTime();
        try (first) {
            answer(serve());
        } catch (StoreException refusal) {
            if (refusal.refusal() != Refusal.UNAVAILABLE) {
                hint();
            }
            refuse(refusal);
        } catch (WireException e) {
            throw e;
        } catch (RuntimeException e) {
            LOG.error("Request {} ({}) failed", logId(), operationName(), e);
            refuse(new StoreException(Refusal.UNAVAILABLE, "The node failed: see request " + logId() + " in its log"));
        } finally {
            budgets.giveWindow(window);
            if (hasListingTurn) {
                budgets.endListing();
            }
            record(System.nanoTime() - startNanos);
        }
    }

    void refuse(StoreException refusal) {
        refused = refusal.refusal();
        session.shared.metrics().refused(refusal.refusal());
        session.finish(id);
        session.outbox.send(Frame.Kind.REFUSAL, id, new Out().write(Refusals.CODEC, refusal));
    }

    Host host() {
        store();
        return session.shared.host().get();
    }

    /** Looks the key up for every call, so that revoking it reaches open connections. */
    Store store() {
        in.end();
        if (store == null) {
            Caller caller = session.shared.host().get().keyring().find(accessKey())
                    .filter(found -> found.credentials().equals(session.credentials))
                    .orElseThrow(() -> new StoreException(Refusal.DENIED,
                            "The access key has been revoked or disabled, or has expired"));
            tenant = caller.tenant();
            store = caller.store(session.facts);
        }
        return store;
    }

    String tenant() {
        store();
        return tenant;
    }

    String accessKey() {
        return session.credentials.accessKey();
    }

    Facts facts() {
        return session.facts;
    }

    Readers readers() {
        return session.readers;
    }

    Bucket bucket() {
        if (bucket == null) {
            bucket = host().bucket(bucketId);
        }
        return bucket;
    }

    String bucketName() {
        return bucket().record().name();
    }

    Volume volume() {
        Volume volume = store().files(bucketName());
        if (volume.id() != bucketId) {
            throw BucketView.noSuchBucket();
        }
        return volume;
    }

    /** Makes a change under a request, if the client gave one. */
    <R> R under(@Nullable RequestId given, boolean isRepeatable, Supplier<R> change) {
        return given == null ? change.get() : Requests.under(checked(given), isRepeatable, change);
    }

    /**
     * One from the future would be remembered for too long, and its recall would void others. But a clock that was
     * ahead may have left the bucket taking nothing else.
     */
    Request checked(RequestId request) {
        Host host = session.shared.host().get();
        if (request.millis() <= 0 || (request.millis() > host.millis() + CLOCK_SKEW_MILLIS
                && request.millis() > host.bucket(bucketId).liveRow().earliestRequestMillis())) {
            throw new StoreException(Refusal.INVALID_ARGUMENT,
                    "A request is dated ahead of this node's clock: check that the nodes' clocks agree");
        }
        return new Request(request.millis(), request.client(), request.number());
    }

    /** Lets the client send ahead, as far as memory allows. It also tells the client that its body is wanted. */
    void invite(long bytes) {
        int more = budgets.takeWindow(Math.ceilDiv(bytes, Protocol.PAYLOAD_BYTES) - Protocol.CLIENT_CREDIT - window);
        window += more;
        grant(more + consumed);
    }

    /** The next frame of data, or the one that ends a body. The caller closes it. */
    Frame receive(long bytesLeft) {
        int ahead = Protocol.CLIENT_CREDIT + window;
        if (consumed > ahead / 4 && (long) (ahead - consumed) * Protocol.PAYLOAD_BYTES < bytesLeft
                && !flow.isFinished()) {
            grant(consumed);
        }
        Frame frame = flow.next(PATIENCE_NANOS);
        consumed++;
        if (frame.kind() == Frame.Kind.DATA) {
            receivedBytes += frame.length();
            session.shared.metrics().received(frame.length());
        }
        return frame;
    }

    /** Lends a function the next bytes of data, in one piece. */
    <R> R withData(int length, Function<ByteBuffer, R> use) {
        return withBuffer(length, buffer -> use.apply(gather(buffer).flip()));
    }

    /** Lends a function an empty buffer over an array. */
    <R> R withBuffer(int length, Function<ByteBuffer, R> use) {
        byte[] array = budgets.takeWhole(length);
        try {
            return use.apply(ByteBuffer.wrap(array, 0, length));
        } finally {
            budgets.giveWhole(array, length);
        }
    }

    /** Sends data as fast as the client takes it. The first frames wait for the answer, which may be all that follows. */
    void send(byte[] bytes, int offset, int length) {
        sentBytes += length;
        session.shared.metrics().sent(length);
        send(Frame.Kind.DATA, bytes, offset, length);
    }

    private Out serve() {
        Operations.Entry<?> entry = session.shared.operations().find(in.readUnsignedShort());
        operation = entry.operation();
        bucketId = in.readLong();
        request = Codecs.REQUEST.readOptional(in);
        int length = in.readInt();
        if (length < in.remaining() || length > Protocol.MESSAGE_BYTES) {
            throw new WireException("an argument is longer than it says, or than it may be");
        }
        if (length == in.remaining()) {
            return serve(entry);
        }
        return withBuffer(length, buffer -> {
            in = new In(gather(buffer.put(in.readRaw(in.remaining()))).array(), length);
            return serve(entry);
        });
    }

    private <R> Out serve(Operations.Entry<R> entry) {
        Operation<R> asked = entry.operation();
        if (LISTINGS.contains(asked)) {
            budgets.beginListing();
            hasListingTurn = true;
        }
        RequestId given = asked.repeat().needsRequest() ? request : null;
        return new Out().write(asked.result(),
                under(given, asked.repeat() == Operation.Repeat.AFTER_RECALL, () -> entry.action().apply(this)));
    }

    private ByteBuffer gather(ByteBuffer into) {
        if (into.remaining() > Protocol.CLIENT_CREDIT * Protocol.PAYLOAD_BYTES) {
            invite(into.remaining());
        }
        while (into.hasRemaining()) {
            try (Frame frame = receive(into.remaining())) {
                if (frame.kind() != Frame.Kind.DATA || frame.length() > into.remaining()) {
                    throw new WireException("a call's data is not of the length that it said");
                }
                into.put(frame.bytes(), 0, frame.length());
            }
        }
        return into;
    }

    private void grant(int frames) {
        consumed = 0;
        flow.allow(frames);
        session.outbox.send(Frame.Kind.CREDIT, id, new Out().writeShort(frames));
    }

    private void send(Frame.Kind kind, byte[] bytes, int offset, int length) {
        for (int done = 0; done < length; done += Protocol.PAYLOAD_BYTES) {
            while (!flow.tryToSpend()) {
                session.outbox.flush();
                flow.awaitCredit(PATIENCE_NANOS, false);
            }
            session.outbox.add(kind, id, bytes, offset + done, Math.min(Protocol.PAYLOAD_BYTES, length - done));
            if (++queued > Protocol.SMALL_OBJECT_BYTES / Protocol.PAYLOAD_BYTES) {
                session.outbox.flush();
            }
        }
    }

    private void answer(Out result) {
        int inParts = Math.max(0, result.length() - 1) / Protocol.PAYLOAD_BYTES * Protocol.PAYLOAD_BYTES;
        send(Frame.Kind.PART, result.array(), 0, inParts);
        hint();
        session.finish(id);
        session.outbox.add(Frame.Kind.RESULT, id, result.array(), inParts, result.length() - inParts);
        session.outbox.flush();
    }

    /** Asked after the call, which has just found the leader if it had changed. */
    private void hint() {
        NodeRecord leader = bucket == null ? null : bucket.leaderElsewhere();
        if (leader != null) {
            Out hint = new Out().write(Codecs.MEMBER, new Member(leader.id().toString(), leader.address()));
            session.outbox.add(Frame.Kind.HINT, id, hint.array(), 0, hint.length());
        }
    }

    private void record(long nanos) {
        if (operation != null) {
            session.shared.metrics().finished(operation, nanos);
        }
        if (ACCESS.isInfoEnabled()) {
            ACCESS.atInfo().addKeyValue("protocol", "native").addKeyValue("request", logId())
                    .addKeyValue("from", facts().get("aws:sourceip")).addKeyValue("accessKey", accessKey())
                    .addKeyValue("bucket", bucket == null ? null : bucket.record().name())
                    .addKeyValue("error", refused).addKeyValue("received", receivedBytes)
                    .addKeyValue("sent", sentBytes).addKeyValue("micros", nanos / 1000).log(operationName());
        }
    }

    private String logId() {
        return session.name + "-" + id;
    }

    private String operationName() {
        return operation == null ? "UNKNOWN" : NativeMetrics.nameOf(operation);
    }
}
