package io.skerry.server.fabric;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * How much a node takes on for its peers. A request holds room from its first byte until its handler ends, and a reply
 * until the socket takes it. Only the event loop touches this.
 */
final class Intake {
    private static final int MIB = 1 << 20;

    private final Quota bulkRequests = new Quota(32 * MIB);
    private final Map<Integer, Quota> quickRequests = new HashMap<>();
    private final Quota bulkReplies = new Quota(24 * MIB);
    private final Quota quickReplies = new Quota(16 * MIB);
    private final Set<Inbound> waiting = new LinkedHashSet<>();
    private boolean resuming;

    /** A least cost bounds the number of requests: 256 in bulk, and 2,048 for each quick service. */
    static int costBytes(Service.Lane lane, Header request) {
        return Math.max(request.bodyBytes(), lane == Service.Lane.BULK ? 128 << 10 : 8 << 10);
    }

    Quota newBulkShare() {
        return bulkRequests.share(16 * MIB);
    }

    /** Each quick service has its own, since the handlers of one wait for the calls of another, such as votes. */
    Quota quick(int service) {
        return quickRequests.computeIfAbsent(service, _ -> new Quota(16 * MIB));
    }

    Quota newReplyShare(Service.Lane lane) {
        return lane == Service.Lane.BULK ? bulkReplies.share(8 * MIB) : quickReplies.share(4 * MIB);
    }

    void resumeLater(Inbound connection) {
        waiting.add(connection);
    }

    /** Gives each stopped connection a try. One that gets something goes to the back of the line. */
    void roomFreed() {
        if (waiting.isEmpty() || resuming) {
            return;
        }
        resuming = true;
        List.copyOf(waiting).forEach(Inbound::readOn);
        resuming = false;
    }

    void leaveLine(Inbound connection) {
        waiting.remove(connection);
    }
}
