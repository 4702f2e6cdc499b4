package io.skerry.system.mount;

import static io.skerry.system.mount.Client.V4_1_ON_6_12;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.system.cluster.Member;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Byte-range locks through different nodes. The kernel takes the mounts for unrelated, so only a node can refuse. */
class LocksIT extends MountTest {
    @OnClients(versions = {"4.1", "4.2"}, shortForm = V4_1_ON_6_12)
    void aLockHoldsAcrossNodesAndAcrossTheKillOfItsOwn(Client client) throws Exception {
        List<Member> nodes = serve(client, 3);
        Member first = nodes.getFirst();
        mount(first.nfsPort(), "/mnt");
        mountAsAnotherHost(nodes.get(1).nfsPort(), "/run/rival");
        mount(nodes.get(2).nfsPort(), "/run/same-host");
        Job holder = holdOpen("/mnt/file");
        Job rival = holdOpen("/run/rival/file");
        Job sameHost = holdOpen("/run/same-host/file");

        assertThat(holder.ask("lock 100 100")).isEqualTo("ok");
        assertThat(rival.ask("lock 199 10")).isEqualTo("EAGAIN");
        assertThat(sameHost.ask("lock 0 101")).isEqualTo("EAGAIN");
        assertThat(rival.ask("lock 200 10")).isEqualTo("ok");
        assertThat(holder.ask("lock 205 1")).isEqualTo("EAGAIN");

        first.kill();
        Instant killed = Instant.now();
        assertThat(rival.ask("lock 150 1")).isEqualTo("EAGAIN");
        cluster.start(first);
        assertThat(rival.ask("lock 150 1")).isEqualTo("EAGAIN");
        assertThat(holder.ask("write 100 mine")).isEqualTo("ok");
        assertObject(nodes.getLast(), "file", ("\0".repeat(100) + "mine").getBytes(UTF_8));
        cluster.await("the holder has reclaimed its lock", () -> guest.stats("/mnt").succeeded("LOCK") > 1);

        // A lock that was not reclaimed would last for two and a half leases.
        Instant until = FULL ? killed.plus(LEASE.multipliedBy(4)) : killed;
        do {
            Thread.sleep(Duration.ofSeconds(1));
            assertThat(rival.ask("lock 150 1")).isEqualTo("EAGAIN");
        } while (Instant.now().isBefore(until));
        assertThat(holder.ask("write 104 -still")).isEqualTo("ok");

        assertThat(holder.ask("unlock 100 100")).isEqualTo("ok");
        assertThat(rival.ask("lock 100 100")).isEqualTo("ok");
        assertThat(rival.ask("read 100 10")).isEqualTo("mine-still");
    }

    @OnClients(versions = {"4.1", "4.2"}, shortForm = {})
    void aLockThatNobodyReclaimsIsFreed(Client client) throws Exception {
        List<Member> nodes = serve(client, 3);
        mount(nodes.getFirst().nfsPort(), "/mnt");
        mountAsAnotherHost(nodes.getLast().nfsPort(), "/run/rival");
        Job holder = holdOpen("/mnt/file");
        Job rival = holdOpen("/run/rival/file");
        assertThat(holder.ask("lock 0 1")).isEqualTo("ok");

        nodes.getFirst().kill();

        assertThat(rival.ask("lock 0 1")).isEqualTo("EAGAIN");
        cluster.await("the rival has the lock", () -> {
            Thread.sleep(Duration.ofSeconds(2));
            return rival.ask("lock 0 1").equals("ok");
        });
    }
}
