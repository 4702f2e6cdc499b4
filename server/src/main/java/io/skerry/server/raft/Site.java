package io.skerry.server.raft;

import io.micrometer.core.instrument.MeterRegistry;
import io.skerry.server.codec.Id;
import io.skerry.server.disk.Disk;
import io.skerry.server.fabric.Peers;
import java.nio.file.Path;
import java.util.concurrent.Executor;

/**
 * What all replicas of a node share.
 *
 * @param onCheckpointDue must not block
 */
record Site(Disk disk, Path dir, Id self, Peers peers, Ballast ballast, Fitness fitness, MeterRegistry metrics,
        Runnable onCheckpointDue) {
    /** For work that may block, and so must leave the network's thread. */
    static final Executor ASIDE = Thread::startVirtualThread;

    GroupFiles files(int group) {
        return new GroupFiles(dir, group);
    }

    ReplicaFolder folder(int group) {
        return new ReplicaFolder(disk, files(group), self);
    }
}
