package io.skerry.system.mount;

import static io.skerry.system.mount.Client.V4_2_ON_6_12;
import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.system.cluster.Member;
import java.util.List;

/** The mounted address moves in the middle of a copy: away from a node that lives, and then from one that has died. */
class MovingAddressIT extends MountTest {
    @OnClients(shortForm = V4_2_ON_6_12)
    void aMountGoesOnWithItsHandlesAndLocks(Client client) throws Exception {
        List<Member> nodes = serve(client, 3);
        byte[] source = share("source", size(64, 128) * MIB);
        try (FloatingAddress address = new FloatingAddress(nodes.getFirst().nfsPort())) {
            mount(address.port(), "/mnt");
            mountAsAnotherHost(nodes.getFirst().nfsPort(), "/run/rival");
            Job holder = holdOpen("/mnt/file");
            Job rival = holdOpen("/run/rival/file");
            assertThat(holder.ask("lock 0 10")).isEqualTo("ok");

            for (int from = 0; from < 2; from++) {
                Member next = nodes.get(from + 1);
                Job copy = startCopy("copy-" + from);
                awaitUncommittedWrites(copy, source.length / 8, nodes.toArray(Member[]::new));
                if (from == 1) {
                    nodes.get(from).kill();
                }
                address.moveTo(next.nfsPort());
                assertRunning(copy);

                copy.ok();
                assertObject(next, "copy-" + from, source);
                assertThat(holder.ask("write " + from + " " + from)).isEqualTo("ok");
                if (client.isV4()) {
                    assertThat(rival.ask("lock 0 10")).isEqualTo("EAGAIN");
                }
            }

            assertThat(holder.ask("unlock 0 10")).isEqualTo("ok");
            assertThat(rival.ask("lock 0 10")).isEqualTo("ok");
            assertThat(rival.ask("read 0 10")).isEqualTo("01");
            assertObject(nodes.getFirst(), "copy-0", source); // the node that was left has flushed nothing over it
        }
    }
}
