package io.skerry.server.node;

import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a node has opened, to be closed in the opposite order. Safe for any thread. */
final class Parts implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Parts.class);

    private final Deque<AutoCloseable> opened = new ConcurrentLinkedDeque<>();

    <T extends AutoCloseable> T closeLater(T part) {
        opened.push(part);
        return part;
    }

    @Override
    public void close() {
        for (AutoCloseable part; (part = opened.poll()) != null;) {
            try {
                part.close();
            } catch (Exception e) {
                LOG.warn("Could not close the {}", part.getClass().getSimpleName(), e);
            }
        }
    }
}
