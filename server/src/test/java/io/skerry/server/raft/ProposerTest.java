package io.skerry.server.raft;

import static io.skerry.server.Refusals.assertRefused;
import static io.skerry.server.raft.Hosts.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Against a log that never answers, which a real one cannot be made to do for long. */
class ProposerTest {
    private final AtomicInteger appended = new AtomicInteger();
    private final CompletableFuture<Boolean> testEnded = new CompletableFuture<>();
    private final Proposer.Log silent = new Proposer.Log() {
        @Override
        public long committedIndex() {
            return 0;
        }

        @Override
        public List<Outcome> append(Entry entry) {
            appended.incrementAndGet();
            testEnded.join();
            throw new StoreException(Refusal.UNAVAILABLE, "The test has ended");
        }
    };

    @AfterEach
    void endSender() {
        testEnded.complete(true);
    }

    @Test
    void aFullQueueIsBusyAndAStopFailsEveryCall() throws Exception {
        Proposer proposer = proposer(Duration.ofHours(1));
        Runnable call = () -> proposer.submit(0, List.of(new byte[1000]));
        try (ExecutorService callers = Executors.newVirtualThreadPerTaskExecutor()) {
            Future<?> inFlight = callers.submit(call);
            await(() -> appended.get() == 1);
            Future<?> queued = callers.submit(call);
            await(() -> proposer.waiting() == 1);
            assertRefused(call::run, Refusal.BUSY, "Too many");

            proposer.stop("Enough");
            assertThatThrownBy(inFlight::get).hasRootCauseMessage("Enough");
            assertThatThrownBy(queued::get).hasRootCauseMessage("Enough");
            assertRefused(call::run, Refusal.UNAVAILABLE, "Enough");
        }
        assertThat(appended).hasValue(1);
    }

    @Test
    void aCallGivesUpAtItsDeadlineAndFreesItsRoom() {
        Proposer proposer = proposer(Duration.ofMillis(20));
        for (int i = 0; i < 4; i++) {
            assertRefused(() -> proposer.submit(0, List.of(new byte[1000])), Refusal.UNAVAILABLE, "did not answer");
        }
        assertThat(proposer.waiting()).isZero();
        proposer.stop("Done");
    }

    private Proposer proposer(Duration deadline) {
        return new Proposer(silent, new Session(Hosts.NODE, 1),
                new Proposer.Bounds(2000, Duration.ofMillis(10), deadline),
                GroupMetrics.register(new SimpleMeterRegistry(), 0));
    }
}
