package io.skerry.server.disk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.EOFException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ColdReadsTest {
    private static final long WARM_NANOS = 15_000;
    private static final long COLD_NANOS = 200_000;

    private final AtomicLong clock = new AtomicLong();
    private final ColdReads reads = new ColdReads(clock::get);
    private final ExecutorService callers = Executors.newVirtualThreadPerTaskExecutor();

    @AfterEach
    void stop() {
        callers.close();
    }

    @Test
    void aStrayColdReadMovesNoOther() throws Exception {
        for (int read = 0; read < 200; read++) {
            assertThat(isMadeAside(read % 20 == 0 ? COLD_NANOS : WARM_NANOS)).isFalse();
        }
    }

    @Test
    void readsLeaveTheirCarrierWhileTheyAreColdAndThenComeBack() throws Exception {
        chill();
        assertThat(isMadeAside(WARM_NANOS)).isTrue();
        for (int read = 0; read < 40; read++) {
            isMadeAside(WARM_NANOS);
        }
        assertThat(isMadeAside(WARM_NANOS)).isFalse();
    }

    @Test
    void soManyWaitForTheDiskAtOnceWhateverTheCores() throws Exception {
        chill();
        Semaphore begun = new Semaphore(0);
        CompletableFuture<Boolean> disk = new CompletableFuture<>();
        List<Future<?>> all = new ArrayList<>();
        for (int read = 0; read < 2 * ColdReads.MOST_ASIDE; read++) {
            all.add(callers.submit(() -> read(() -> {
                assertThat(disk.isDone() || !Thread.currentThread().isVirtual()).isTrue();
                begun.release();
                disk.join();
            })));
        }
        begun.acquire(ColdReads.MOST_ASIDE);
        int more = begun.availablePermits();
        disk.complete(true);
        for (Future<?> read : all) {
            read.get();
        }
        assertThat(more).isZero();
    }

    @Test
    void aFailureReachesTheCallerAsItIs() throws Exception {
        chill();
        EOFException end = new EOFException();
        assertThatThrownBy(callers.submit(() -> read(() -> {
            throw end;
        }))::get).cause().isSameAs(end);
    }

    private void chill() throws Exception {
        for (int read = 0; read < 8; read++) {
            isMadeAside(COLD_NANOS);
        }
    }

    private boolean isMadeAside(long takesNanos) throws Exception {
        AtomicBoolean aside = new AtomicBoolean();
        callers.submit(() -> read(() -> {
            clock.addAndGet(takesNanos);
            aside.set(!Thread.currentThread().isVirtual());
        })).get();
        return aside.get();
    }

    private boolean read(Aside.Call call) throws Exception {
        reads.run(65_536, call);
        return true;
    }
}
