package io.skerry.server.simulation;

import io.skerry.api.StoreException;
import java.util.function.Supplier;
import org.slf4j.Marker;
import org.slf4j.event.Level;
import org.slf4j.helpers.LegacyAbstractLogger;
import org.slf4j.helpers.MessageFormatter;

/** Puts the server's log into the trace, and fails the run on an exception that the server did not expect. */
@SuppressWarnings("serial") // never serialized
final class TracedLog extends LegacyAbstractLogger {
    private final Supplier<World> world;

    TracedLog(String name, Supplier<World> world) {
        this.name = name;
        this.world = world;
    }

    @Override
    protected void handleNormalizedLoggingCall(Level level, Marker marker, String pattern, Object[] arguments,
            Throwable cause) {
        world.get().note(() -> "logs: " + MessageFormatter.basicArrayFormat(pattern, arguments)
                + (cause == null ? "" : ": " + cause.getMessage()));
        if (cause != null && !(cause instanceof StoreException)) {
            world.get().scheduler.fail(cause);
        }
    }

    @Override
    protected String getFullyQualifiedCallerName() {
        return null;
    }

    @Override
    public boolean isTraceEnabled() {
        return false;
    }

    @Override
    public boolean isDebugEnabled() {
        return true;
    }

    @Override
    public boolean isInfoEnabled() {
        return !name.equals("skerry.audit");
    }

    @Override
    public boolean isWarnEnabled() {
        return true;
    }

    @Override
    public boolean isErrorEnabled() {
        return true;
    }
}
