package io.skerry.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.skerry.api.ClusterStatus;
import io.skerry.api.Refusal;
import io.skerry.api.ScrubStatus;
import io.skerry.api.StoreException;
import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class WatchTest {
    private final StoreException election = new StoreException(Refusal.UNAVAILABLE, "no leader");

    @Test
    void aWaitOutlivesAnOutageAndANodeThatLags() {
        Iterator<Supplier<ClusterStatus>> answers = List.<Supplier<ClusterStatus>>of(() -> status("running"), () -> {
            throw election;
        }, () -> status("lagging"), () -> status("done")).iterator();

        assertThat(new Watch(() -> answers.next().get(), _ -> {}).until(status -> switch (status.clusterId()) {
            case "done" -> Optional.empty();
            case "lagging" -> throw new Failure(Exit.FAILED, "not under way");
            default -> Optional.of("running");
        })).isEqualTo(status("done"));
    }

    @Test
    void aRevokedKeyEndsAWait() {
        StoreException revoked = new StoreException(Refusal.DENIED, "revoked");
        Watch watch = new Watch(() -> {
            throw revoked;
        }, _ -> {});
        assertThatThrownBy(() -> watch.until(_ -> Optional.empty())).isSameAs(revoked);
    }

    private static ClusterStatus status(String stage) {
        return new ClusterStatus(stage, List.of(), List.of(), List.of(),
                new ScrubStatus(0, Instant.EPOCH, true, 1, 0, 0, 0), List.of());
    }
}
