package io.skerry.system.power;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a node was doing when its power went, as the stacks of the threads that the cut holds show. In a cluster they may
 * be another node's, as those of a repair often are.
 */
enum Phase {
    FIRST_START("node.Node.start"),
    RESTART("node.Node.start"),
    SHUTDOWN("node.Node.close"),
    COMPACTION("blob.Compactor."),
    SNAPSHOT("raft.Checkpoints.flush"),
    PURGE("raft.LogPurge.purgeThrough"),
    REAPING("upkeep.Reaper."),
    SWEEPING("upkeep.Sweeper."),
    REPAIR("upkeep.Repairer."),
    /** This runs on a virtual thread, which has no stack here, and is known by its files. */
    CHECKPOINT_INSTALL("raft.CheckpointReceiver."),
    QUORUM_RECOVERY("node.Recovery.");

    private final String method;

    Phase(String method) {
        this.method = "io.skerry.server." + method;
    }

    static Set<Phase> now(String struck, boolean everStarted) {
        List<String> frames = Thread.getAllStackTraces().values().stream().flatMap(Stream::of)
                .map(frame -> frame.getClassName() + "." + frame.getMethodName()).toList();
        Set<Phase> phases = EnumSet.allOf(Phase.class);
        phases.removeIf(phase -> frames.stream().noneMatch(frame -> frame.startsWith(phase.method)));
        phases.remove(everStarted ? FIRST_START : RESTART);
        if (struck.matches(".*/metadata/.*\\.(incoming|draft).*") && !phases.contains(RESTART)) {
            phases.add(CHECKPOINT_INSTALL);
        }
        return phases;
    }
}
