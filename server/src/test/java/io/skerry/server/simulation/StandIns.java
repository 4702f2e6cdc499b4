package io.skerry.server.simulation;

import io.skerry.server.blob.Device;
import io.skerry.server.blob.Piece;
import io.skerry.server.erasure.ReedSolomon;
import io.skerry.server.kv.MemoryDb;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.stream.Collector;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What the server's classes call in a simulation in place of clocks, threads, timed waits and randomness. Each method
 * stands in for the one of its name in the annotated class, and takes the receiver, if any, first.
 */
public final class StandIns {
    private static final Map<Integer, ReedSolomon> CODES = new HashMap<>();

    private static World world;

    private StandIns() {}

    @Retention(RetentionPolicy.RUNTIME)
    @interface For {
        Class<?>[] value();

        boolean isStatic() default false;
    }

    @FunctionalInterface
    interface Wait {
        void run() throws InterruptedException, ExecutionException;
    }

    static void serve(World next) {
        world = next;
    }

    /** Goes before each call that would use real time and has no stand-in. */
    public static void unsimulated(String call) {
        world.scheduler.fail(new AssertionError(call + " needs a method in StandIns"));
    }

    @For(value = System.class, isStatic = true)
    public static long nanoTime() {
        return world.scheduler.nowNanos();
    }

    @For(value = LockSupport.class, isStatic = true)
    public static void parkNanos(long nanos) {
        world.scheduler.sleep(nanos);
    }

    /** Only a stop counts one down, and no simulated node stops. */
    @For(CountDownLatch.class)
    public static boolean await(CountDownLatch latch, long time, TimeUnit unit) {
        world.scheduler.sleep(unit.toNanos(time));
        return latch.getCount() == 0;
    }

    @For(Semaphore.class)
    public static boolean tryAcquire(Semaphore semaphore, long time, TimeUnit unit) {
        return tryAcquire(semaphore, 1, time, unit);
    }

    @For(Semaphore.class)
    public static boolean tryAcquire(Semaphore semaphore, int permits, long time, TimeUnit unit) {
        return semaphore.tryAcquire(permits) || within(unit.toNanos(time), () -> semaphore.acquire(permits));
    }

    @For(BlockingQueue.class)
    public static <T> T poll(BlockingQueue<T> queue, long time, TimeUnit unit) {
        AtomicReference<T> taken = new AtomicReference<>(queue.poll());
        if (taken.get() == null) {
            within(unit.toNanos(time), () -> taken.set(queue.take()));
        }
        return taken.get();
    }

    @For(CompletableFuture.class)
    public static <T> T get(CompletableFuture<T> future, long time, TimeUnit unit)
            throws InterruptedException, ExecutionException, TimeoutException {
        if (!within(unit.toNanos(time), future::get)) {
            throw new TimeoutException();
        }
        return future.get();
    }

    @For(CompletableFuture.class)
    public static <T> CompletableFuture<T> orTimeout(CompletableFuture<T> future, long time, TimeUnit unit) {
        world.scheduler.current().after(unit.toNanos(time), () -> {
            if (!future.isDone()) {
                future.completeExceptionally(new TimeoutException());
            }
        });
        return future;
    }

    @For(value = Thread.class, isStatic = true)
    public static Thread startVirtualThread(Runnable body) {
        Thread thread = world.scheduler.current().newThread("aside", body);
        thread.start();
        return thread;
    }

    @For(Thread.Builder.OfPlatform.class)
    public static Thread unstarted(Thread.Builder builder, Runnable body) {
        String name = builder.unstarted(body).getName();
        return world.scheduler.current().newThread(name, world.mix.needs(name) ? body : () -> {});
    }

    @For({Thread.Builder.OfPlatform.class, Thread.Builder.OfVirtual.class})
    public static Thread start(Thread.Builder builder, Runnable body) {
        Thread thread = unstarted(builder, body);
        thread.start();
        return thread;
    }

    /** A pool is taken to have one thread. */
    @For(Executor.class)
    public static void execute(Executor executor, Runnable task) {
        if (!(executor instanceof ThreadPoolExecutor)) {
            executor.execute(task);
            return;
        }
        Semaphore turn = world.pools.computeIfAbsent(executor, _ -> new Semaphore(1, true));
        startVirtualThread(() -> {
            turn.acquireUninterruptibly();
            task.run();
            turn.release();
        });
    }

    @For(ScheduledExecutorService.class)
    public static ScheduledFuture<?> scheduleWithFixedDelay(ScheduledExecutorService unused, Runnable task, long first,
            long delay, TimeUnit unit) {
        startVirtualThread(() -> {
            for (long pause = first;; pause = delay) {
                world.scheduler.sleep(unit.toNanos(pause));
                task.run();
            }
        });
        return null;
    }

    @For(SecureRandom.class)
    public static void nextBytes(SecureRandom unused, byte[] into) {
        world.scheduler.random.nextBytes(into);
    }

    @For(SecureRandom.class)
    public static long nextLong(SecureRandom unused) {
        return world.scheduler.random.nextLong();
    }

    @For(SecureRandom.class)
    public static long nextLong(SecureRandom unused, long least, long bound) {
        return world.scheduler.random.nextLong(least, bound);
    }

    /** The real one's order differs from process to process. */
    @For(value = Collectors.class, isStatic = true)
    public static <T, K, V> Collector<T, ?, Map<K, V>> toUnmodifiableMap(Function<T, K> key, Function<T, V> value) {
        return Collectors.toMap(key, value);
    }

    /** A device's buffers would cost more than all else in a world. */
    @For(value = ByteBuffer.class, isStatic = true)
    public static ByteBuffer allocateDirect(int capacity) {
        return ByteBuffer.allocate(Math.min(capacity, 512));
    }

    /** The vector kernel watches the real clock. */
    @For(value = ReedSolomon.class, isStatic = true)
    public static ReedSolomon of(int dataPieces) {
        return CODES.computeIfAbsent(dataPieces, ReedSolomon::scalar);
    }

    @For(value = MemoryDb.class, isStatic = true)
    public static MemoryDb open(Path dir) {
        return world.hostOf(dir).disk.database(dir);
    }

    @For(value = LoggerFactory.class, isStatic = true)
    public static Logger getLogger(Class<?> type) {
        return getLogger(type.getSimpleName());
    }

    @For(value = LoggerFactory.class, isStatic = true)
    public static Logger getLogger(String name) {
        return new TracedLog(name, () -> world);
    }

    /** This one only watches. */
    @For(Device.class)
    public static void free(Device device, Piece piece) {
        device.free(piece);
        world.checker.freed(piece);
    }

    /** Says whether the wait ended in time. */
    static boolean within(long nanos, Wait wait) {
        Scheduler.Task alarm = world.scheduler.current().after(Math.max(1, nanos), Thread.currentThread()::interrupt);
        try {
            wait.run();
            return true;
        } catch (ExecutionException _) {
            return true;
        } catch (InterruptedException _) {
            return false;
        } finally {
            alarm.cancel();
            var _ = Thread.interrupted();
        }
    }
}
