package io.skerry.server.raft;

import java.io.IOException;
import java.lang.reflect.Method;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.ratis.proto.RaftProtos.RaftPeerRole;
import org.apache.ratis.protocol.RaftPeerId;
import org.apache.ratis.server.RaftServer;

/** What Ratis has no public way to do. The caller holds the division's lock. */
final class RatisInternals {
    private RatisInternals() {}

    static void startAsFollower(RaftServer.Division division) throws IOException {
        try {
            method(division, "startAsPeer", RaftPeerRole.class).invoke(division, RaftPeerRole.FOLLOWER);
        } catch (ReflectiveOperationException e) {
            throw new IOException("Ratis cannot start a follower", e);
        }
    }

    /**
     * Takes the steps with which Ratis grants a vote, and makes none of its checks.
     *
     * @return done once the thread of the former role has ended, which may need the division's lock
     */
    static CompletableFuture<?> grantVote(RaftServer.Division division, RaftPeerId candidate, long term)
            throws IOException {
        try {
            // Forced, so that a follower's election timeout starts anew. It is no listener.
            Object formerRole = method(division, "changeToFollower", long.class, boolean.class, boolean.class,
                    Object.class, AtomicBoolean.class)
                    .invoke(division, term, true, false, "candidate:" + candidate, new AtomicBoolean());
            Object state = method(division, "getState").invoke(division);
            method(state, "grantVote", RaftPeerId.class).invoke(state, candidate);
            method(state, "persistMetadata").invoke(state);
            return (CompletableFuture<?>) formerRole;
        } catch (ReflectiveOperationException e) {
            throw new IOException("Ratis cannot record a vote", e);
        }
    }

    private static Method method(Object target, String name, Class<?>... parameters) throws NoSuchMethodException {
        Method method = target.getClass().getDeclaredMethod(name, parameters);
        method.setAccessible(true);
        return method;
    }
}
