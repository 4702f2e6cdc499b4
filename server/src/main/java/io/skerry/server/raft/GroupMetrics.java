package io.skerry.server.raft;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;

/** The meters of one group. Entries and commands count as they are applied, so a replay counts too. */
record GroupMetrics(Counter entries, Counter commands, Counter refusals, Counter bytes, Counter retries, Counter busy,
        Counter lostQuorum, Counter tornTails, Timer commits, Timer flushes) {

    static GroupMetrics register(MeterRegistry registry, int group) {
        Tags tags = tags(group);
        return new GroupMetrics(registry.counter("skerry.raft.entries", tags),
                registry.counter("skerry.raft.commands", tags), registry.counter("skerry.raft.refusals", tags),
                registry.counter("skerry.raft.log.bytes", tags), registry.counter("skerry.raft.retries", tags),
                registry.counter("skerry.raft.busy", tags), registry.counter("skerry.raft.lost.quorum", tags),
                registry.counter("skerry.raft.torn.tails", tags), registry.timer("skerry.raft.commit", tags),
                registry.timer("skerry.raft.flush", tags));
    }

    static Tags tags(int group) {
        return Tags.of("group", Integer.toString(group));
    }
}
