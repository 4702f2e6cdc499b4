package io.skerry.system.cluster;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;

/** Free ports from below the kernel's own range, so that no outgoing connection takes one while its node is down. */
final class Ports {
    private static final int FIRST = 24_000;
    private static final int COUNT = 8000;
    private static int next = (int) (ProcessHandle.current().pid() * 200 % COUNT);

    private Ports() {}

    static synchronized int free() throws IOException {
        for (int tried = 0; tried < COUNT; tried++) {
            try (ServerSocket probe = new ServerSocket(FIRST + next++ % COUNT, 1, InetAddress.getLoopbackAddress())) {
                return probe.getLocalPort();
            } catch (BindException _) {
                // taken
            }
        }
        throw new BindException("No port is free from " + FIRST);
    }
}
