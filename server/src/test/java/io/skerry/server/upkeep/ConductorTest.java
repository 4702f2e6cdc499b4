package io.skerry.server.upkeep;

import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.NodeState;
import io.skerry.server.cluster.Cluster;
import io.skerry.server.codec.Id;
import io.skerry.server.control.ControlCommand;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ConductorTest {
    @Test
    void aNodeThatAnswersIsRevivedThoughTheLastActiveOneIsGone() throws Exception {
        try (MemoryCluster nodes = new MemoryCluster()) {
            MemoryCluster.Member leader = nodes.start();
            // The conductor comes to the one that is gone first.
            List<MemoryCluster.Member> others = Stream.of(nodes.start(), nodes.start())
                    .sorted(Comparator.comparing(member -> member.cluster.self().toString())).toList();
            Id gone = others.getFirst().cluster.self();
            Id back = others.getLast().cluster.self();
            Cluster cluster = leader.cluster;
            cluster.submit(new ControlCommand.ChangeNode(cluster.self(), NodeState.ACTIVE, NodeState.DRAINING));
            cluster.submit(new ControlCommand.ChangeNode(back, NodeState.ACTIVE, NodeState.DEAD));
            others.getFirst().kill();
            nodes.await(() -> !cluster.heartbeats().isUp(gone) && cluster.heartbeats().answers(back));
            Conductor conductor = new Conductor(leader.catalog, Pace.DEFAULT.withDeadAfter(Duration.ZERO));

            assertThat(conductor.step()).isTrue();
            assertThat(cluster.topology().node(back).state()).isEqualTo(NodeState.ACTIVE);
            assertThat(conductor.step()).isTrue();
            assertThat(cluster.topology().node(gone).state()).isEqualTo(NodeState.DEAD);
        }
    }
}
