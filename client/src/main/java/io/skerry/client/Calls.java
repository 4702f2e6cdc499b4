package io.skerry.client;

import static java.util.Objects.requireNonNull;

import io.skerry.api.Limits;
import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.client.wire.BucketPlace;
import io.skerry.client.wire.Codecs;
import io.skerry.client.wire.Fate;
import io.skerry.client.wire.Operation;
import io.skerry.client.wire.Out;
import io.skerry.client.wire.RequestId;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes calls on the best node, and again elsewhere if that fails, in such a way that a change applies once. */
final class Calls {
    static final Consumer<Out> NO_ARGUMENT = out -> {};
    private static final long LONGEST_PAUSE_MILLIS = 500;
    /** Half of what a node lets a request be ahead of its clock. */
    private static final long CLOCK_JUMP_MILLIS = 15_000;

    private final Nodes nodes;
    private final Duration patience;
    private final Map<String, Route> routes = new ConcurrentHashMap<>();
    private final long client = new SecureRandom().nextLong();
    private final AtomicLong lastRequest = new AtomicLong();
    private volatile @Nullable Route lastFound;

    /** One try at a call. It has a request if its operation needs one. */
    interface Attempt<R> {
        R make(Connection connection, @Nullable RequestId request);
    }

    Calls(Nodes nodes, Duration patience) {
        this.nodes = nodes;
        this.patience = patience;
    }

    Connection pick(@Nullable Route route) {
        return nodes.pick(route);
    }

    /** The bucket that was last looked up, whose leader is the best guess for calls that name none. */
    @Nullable
    Route lastFound() {
        return lastFound;
    }

    /** A call that any node can answer. */
    <R> R call(Operation<R> operation, Consumer<Out> argument) {
        return perform(null, operation.repeat(), () -> pick(null),
                (connection, request) -> connection.call(operation, null, request, argument));
    }

    <R> R call(Route route, Operation<R> operation, Consumer<Out> argument) {
        return perform(route, operation.repeat(), () -> pick(route),
                (connection, request) -> connection.call(operation, route, request, argument));
    }

    <R> R call(String bucket, Operation<R> operation, Consumer<Out> argument) {
        return inBucket(bucket, route -> call(route, operation, argument));
    }

    /** Runs a call on the bucket that has this name now, which need not be the one that is remembered. */
    <R> R inBucket(String bucket, Function<Route, R> call) {
        Route route = routeOf(bucket);
        try {
            return call.apply(route);
        } catch (StoreException e) {
            return call.apply(successorOf(route, e));
        }
    }

    /** The bucket that has taken the name of one that is gone. In any other case, throws the failure. */
    Route successorOf(Route route, StoreException failure) {
        if (failure.refusal() != Refusal.NO_SUCH_BUCKET) {
            throw failure;
        }
        routes.remove(route.name, route);
        Route latest = find(route.name);
        if (latest.id == route.id) {
            throw failure;
        }
        return latest;
    }

    Route routeOf(String bucket) {
        Route known = routes.get(bucket);
        return known != null ? known : find(bucket);
    }

    /** Asks a node. */
    Route find(String bucket) {
        BucketPlace place = call(Operation.FIND_BUCKET, out -> out.writeText(bucket));
        nodes.learn(place.leader());
        if (routes.size() > 2 * Limits.BUCKETS) {
            routes.clear(); // most were deleted by others
        }
        Route route = routes.compute(bucket, (name, known) -> known != null && known.id == place.id()
                ? known
                : new Route(name, place.id(), place.leader().id()));
        route.leader = place.leader().id();
        route.earliestMillis.accumulateAndGet(place.earliestMillis(), Math::max);
        lastFound = route;
        return route;
    }

    void noteDeleted(String bucket) {
        Route route = routes.remove(bucket);
        if (route != null) {
            route.deleted = true;
        }
    }

    /** Makes attempts, each on the connection that {@code where} gives then, until one is answered. */
    <R> R perform(@Nullable Route route, Operation.Repeat repeat, Supplier<Connection> where, Attempt<R> attempt) {
        for (Retries retries = new Retries();;) {
            Connection connection = null;
            RequestId request = null;
            try {
                connection = where.get();
                if (repeat.needsRequest()) {
                    request = new RequestId(dateFor(connection, requireNonNull(route)), client,
                            lastRequest.incrementAndGet());
                }
                return attempt.make(connection, request);
            } catch (Final e) {
                throw e.failure;
            } catch (StoreException e) {
                if (e.refusal() == Refusal.INVALID_ARGUMENT && request != null
                        && wasDatedAhead(request, requireNonNull(connection), requireNonNull(route))) {
                    continue;
                }
                boolean unknown = connection != null && e.refusal() == Refusal.UNAVAILABLE;
                if (connection != null && (unknown || e.refusal() == Refusal.BUSY)) {
                    nodes.avoid(connection);
                }
                if (unknown && repeat == Operation.Repeat.NEVER) {
                    throw e;
                }
                if (unknown && repeat != Operation.Repeat.IF_VOID) {
                    retries.unsettled = e;
                }
                retries.pauseAfter(e);
                if (unknown && request != null) {
                    Fate fate = recall(requireNonNull(route), request, retries, e);
                    if (fate.kind() == Fate.Kind.UNKNOWN) {
                        learnEarliest(requireNonNull(connection), route);
                    }
                    if (repeat == Operation.Repeat.IF_VOID && fate.kind() != Fate.Kind.VOID) {
                        return resultOf(fate, e);
                    }
                }
            }
        }
    }

    private static long dateFor(Connection connection, Route route) {
        return Math.max(connection.nodeMillis(), route.earliestMillis.get());
    }

    /** Whether the node's clock has been set back since it was last asked. */
    private static boolean wasDatedAhead(RequestId request, Connection connection, Route route) {
        try {
            connection.setNodeMillis(connection.call(Operation.MAP_CLUSTER, null, null, NO_ARGUMENT).millis());
        } catch (StoreException lost) {
            return false;
        }
        return request.millis() - dateFor(connection, route) > CLOCK_JUMP_MILLIS;
    }

    /** After a wrong clock, the bucket may take the node's present for long ago, and would refuse every request. */
    private static void learnEarliest(Connection connection, Route route) {
        try {
            BucketPlace place = connection.call(Operation.FIND_BUCKET, null, null, out -> out.writeText(route.name));
            if (place.id() == route.id) {
                route.earliestMillis.accumulateAndGet(place.earliestMillis(), Math::max);
            }
        } catch (StoreException lost) {
            // If that is so, the next request finds out.
        }
    }

    /** Whatever keeps the bucket from answering leaves the outcome unknown. */
    private Fate recall(Route route, RequestId request, Retries retries, StoreException lost) {
        while (true) {
            Connection connection = null;
            try {
                connection = pick(route);
                return connection.call(Operation.RECALL, route, null, out -> out.write(Codecs.REQUEST, request));
            } catch (StoreException e) {
                if (!e.refusal().isTransient()) {
                    throw lost;
                }
                if (connection != null) {
                    nodes.avoid(connection);
                }
                retries.pauseAfter(lost);
            }
        }
    }

    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // the request was made for one operation
    private static <R> R resultOf(Fate fate, StoreException lost) {
        Object result = fate.result();
        if (result == null) {
            throw lost;
        }
        return (R) result;
    }

    /** The waits of one call. */
    private final class Retries {
        private long firstFailureNanos;
        private int failures;
        /** An attempt that may have had an effect, after which the call cannot say that it did nothing. */
        private @Nullable StoreException unsettled;

        /** Returns when it is time for another attempt, or throws the failure. */
        void pauseAfter(StoreException failure) {
            long now = System.nanoTime();
            firstFailureNanos = failures == 0 ? now : firstFailureNanos;
            if (!failure.refusal().isTransient() || Duration.ofNanos(now - firstFailureNanos).compareTo(patience) >= 0
                    || nodes.cluster() == null || nodes.isClosed() || Thread.currentThread().isInterrupted()) {
                throw unsettled != null && failure.refusal().isTransient() ? unsettled : failure;
            }
            long millis = failures == 0 ? 0 : Math.min(LONGEST_PAUSE_MILLIS, 5L << Math.min(failures, 10));
            failures++;
            LockSupport.parkNanos((long) (millis * ThreadLocalRandom.current().nextDouble(0.5e6, 1e6)));
        }
    }
}
