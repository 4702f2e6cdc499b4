package io.skerry.server.endpoint;

/** What a node knows that a joining node needs. Each method may block, and throws UNAVAILABLE while the node starts. */
public interface Doorman {
    String clusterSecret();

    /** For a caller that has proved the cluster secret. At most 4 MiB. */
    byte[] welcome();
}
