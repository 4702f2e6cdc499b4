package io.skerry.nfs.v4.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.buffer.Unpooled;
import io.skerry.api.file.FileInfo;
import io.skerry.api.file.FileType;
import io.skerry.api.file.OpenFile;
import io.skerry.api.file.Share;
import io.skerry.api.file.User;
import io.skerry.api.internal.FairShares;
import io.skerry.nfs.common.NfsException;
import io.skerry.nfs.common.NfsStatus;
import io.skerry.nfs.rpc.XdrReader;
import java.net.InetAddress;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class HoldingsTest {
    private static final InetAddress HOST = InetAddress.ofLiteral("127.0.0.1");

    @Test
    void aClientAtItsLimitLeavesRoomForItsHostAndThatForOtherHosts() {
        FairShares<InetAddress> ofGateway = new FairShares<>(StateLimits.STATEIDS);
        Holdings greedy = new Holdings(1, new Allowance(ofGateway, HOST));
        Holdings modest = new Holdings(2, new Allowance(ofGateway, HOST));
        List<State> held = Stream.generate(() -> addTo(greedy)).limit(StateLimits.STATEIDS_PER_CLIENT).toList();
        assertRefused(() -> addTo(greedy), NfsStatus.NOSPC);
        while (ofGateway.used() < StateLimits.STATEIDS * 3 / 4) {
            addTo(modest);
        }
        assertRefused(() -> addTo(modest), NfsStatus.NOSPC);

        greedy.remove(held.getFirst());
        assertRefused(() -> greedy.find(held.getFirst().id()), NfsStatus.BAD_STATEID);
        State added = addTo(modest);
        assertThat(modest.find(added.id())).isSameAs(added);
        addTo(new Holdings(3, new Allowance(ofGateway, InetAddress.ofLiteral("127.0.0.2"))));
    }

    @Test
    void anOwnerWithALongNameCountsTwice() {
        XdrReader name = new XdrReader(Unpooled.buffer().writeInt(1000).writeZero(1000));
        FairShares<InetAddress> ofGateway = new FairShares<>(3);
        Holdings holdings = new Holdings(1, new Allowance(ofGateway, HOST));
        FileInfo file = new FileInfo(2, FileType.REGULAR, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0);
        State open = holdings.add(id -> new Open(id, null, Owner.read(name), new Idle(file), Share.READ));
        assertThat(ofGateway.used()).isEqualTo(2);
        holdings.remove(open);
        assertThat(ofGateway.used()).isZero();
    }

    @Test
    void aVersionSkipsZeroWhenItWraps() {
        Stateid last = new Stateid(-1, 1, 1);
        State state = new Layout(last, null, null);
        state.advance();
        assertThat(state.id().version()).isOne();
        assertRefused(() -> state.requireVersion(last), NfsStatus.OLD_STATEID);
        assertRefused(() -> state.requireVersion(new Stateid(2, 1, 1)), NfsStatus.BAD_STATEID);
    }

    private record Idle(FileInfo file) implements OpenFile {
        @Override
        public void change(User user, Share share) {}

        @Override
        public void close() {}
    }

    private static State addTo(Holdings holdings) {
        return holdings.add(id -> new Layout(id, null, null));
    }

    private static void assertRefused(Runnable call, NfsStatus expected) {
        assertThatThrownBy(call::run).isInstanceOfSatisfying(NfsException.class,
                e -> assertThat(e.status()).isEqualTo(expected));
    }
}
