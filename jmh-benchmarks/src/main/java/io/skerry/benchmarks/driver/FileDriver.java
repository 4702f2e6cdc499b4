package io.skerry.benchmarks.driver;

import io.skerry.benchmarks.load.Client;
import io.skerry.benchmarks.load.Driver;
import io.skerry.benchmarks.load.Payload;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Makes a get the read of a file that is already open, unless there are too many files to keep open. */
public final class FileDriver<F> implements Driver {
    /** With a layout each, they stay well within the state that a node keeps for one NFSv4 client. */
    private static final int MOST_OPEN_FILES = 10_000;

    public interface Connector<F> {
        FileClient<F> connect(int worker) throws IOException;
    }

    private final Connector<F> connector;
    private final boolean keepsOpen;
    private final Map<Long, F> open = new ConcurrentHashMap<>();

    /** Takes how many files the gets will choose among. */
    public FileDriver(Connector<F> connector, long files) {
        this.connector = connector;
        this.keepsOpen = files <= MOST_OPEN_FILES;
    }

    @Override
    public Client connect(int worker) throws IOException {
        FileClient<F> files = connector.connect(worker);
        return new Client() {
            @Override
            public void put(Payload payload) throws IOException {
                files.put(payload);
            }

            @Override
            public void prepare(Payload payload) throws IOException {
                if (keepsOpen) {
                    open.put(payload.id(), files.open(payload));
                }
            }

            @Override
            public void get(Payload payload) throws IOException {
                F kept = open.get(payload.id());
                F file = kept != null ? kept : files.open(payload);
                files.read(file, payload);
                if (kept == null) {
                    files.release(file);
                }
            }

            @Override
            public void close() throws IOException {
                files.close();
            }
        };
    }
}
