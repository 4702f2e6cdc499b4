package io.skerry.server.simulation;

import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.PriorityQueue;
import java.util.SplittableRandom;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.LockSupport;

/**
 * Runs virtual threads and timers one at a time on its caller's thread, in an order and on a clock that one seed decides.
 * A thread runs until it blocks, so locks, queues and futures work as they are.
 */
final class Scheduler {
    private static final Constructor<?> BUILDER = virtualThreadBuilder();
    /** Far more than any world that settles takes. */
    private static final int MOST_STEPS = 3_000_000;

    final SplittableRandom random;

    private final Thread carrier = Thread.currentThread();
    private final List<Task> ready = new ArrayList<>();
    private final PriorityQueue<Task> timers = new PriorityQueue<>();
    private final Program outside = new Program("world");
    private Program current = outside;
    private long nowNanos;
    private long made;
    private volatile Throwable failure;

    /** A process: threads and timers that pause and die together. */
    final class Program {
        final String name;
        private final Thread.Builder threads;
        private boolean dead;
        private long pausedUntilNanos;

        Program(String name) {
            this.name = name;
            try {
                Executor executor = continuation -> resume(this, continuation);
                threads = ((Thread.Builder) BUILDER.newInstance(executor)).uncaughtExceptionHandler((_, e) -> fail(e));
            } catch (ReflectiveOperationException e) {
                throw new LinkageError("This JDK cannot give virtual threads a scheduler", e);
            }
        }

        Thread newThread(String threadName, Runnable body) {
            return threads.name(threadName).unstarted(body);
        }

        void start(String threadName, Runnable body) {
            newThread(threadName, body).start();
        }

        /** The action must not block. */
        Task after(long nanos, Runnable action) {
            Task timer = new Task(this, action);
            timer.atNanos = nowNanos + Math.min(nanos, Long.MAX_VALUE / 2);
            timers.add(timer);
            return timer;
        }

        void pause(long nanos) {
            pausedUntilNanos = nowNanos + nanos;
        }

        /** None of its code runs again, not even a finally block. */
        void kill() {
            dead = true;
        }
    }

    final class Task implements Comparable<Task> {
        private final Program process;
        private final Runnable action;
        private final long order = made++;
        private long atNanos;
        private boolean over;

        private Task(Program process, Runnable action) {
            this.process = process;
            this.action = action;
        }

        void cancel() {
            over = true;
        }

        @Override
        public int compareTo(Task other) {
            return atNanos != other.atNanos ? Long.compare(atNanos, other.atNanos) : Long.compare(order, other.order);
        }
    }

    Scheduler(long seed) {
        random = new SplittableRandom(seed);
    }

    long nowNanos() {
        return nowNanos;
    }

    /** The process whose code is running. */
    Program current() {
        return current;
    }

    /** The process of what belongs to no node. */
    Program outside() {
        return outside;
    }

    boolean chance(double probability) {
        return probability > 0 && random.nextDouble() < probability;
    }

    <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    void sleep(long nanos) {
        long wakeNanos = nowNanos + Math.max(1, nanos);
        if (ready.isEmpty() && !timers.isEmpty() && timers.element().atNanos > wakeNanos) {
            // Nothing else would run meanwhile.
            nowNanos = wakeNanos;
            return;
        }
        Thread sleeper = Thread.currentThread();
        Task alarm = current.after(wakeNanos - nowNanos, () -> LockSupport.unpark(sleeper));
        while (!alarm.over) {
            LockSupport.park();
        }
    }

    /** Ends the run. Unlike a throw, this cannot be caught by the code under test. */
    void fail(Throwable cause) {
        if (failure == null) {
            failure = cause;
        }
    }

    /** Runs until {@code main} returns, and throws the first failure of any thread. */
    void run(Runnable main) {
        Thread thread = outside.newThread("main", main);
        thread.start();
        for (int steps = 0; failure == null && thread.isAlive(); steps++) {
            if (steps == MOST_STEPS || (ready.isEmpty() && timers.isEmpty())) {
                throw new AssertionError("The world spins or hangs");
            }
            step();
        }
        if (failure != null) {
            throw failure instanceof AssertionError error ? error : new AssertionError(failure);
        }
    }

    private void step() {
        Task task;
        if (ready.isEmpty()) {
            task = timers.remove();
        } else {
            Collections.swap(ready, random.nextInt(ready.size()), ready.size() - 1);
            task = ready.removeLast();
        }
        if (task.over || task.process.dead) {
            return;
        }
        nowNanos = Math.max(nowNanos, task.atNanos);
        if (task.process.pausedUntilNanos > nowNanos) {
            task.atNanos = task.process.pausedUntilNanos;
            timers.add(task);
            return;
        }
        current = task.process;
        task.over = true;
        task.action.run();
    }

    private void resume(Program process, Runnable continuation) {
        Thread caller = Thread.currentThread();
        if (caller.isVirtual() || caller.equals(carrier)) {
            ready.add(new Task(process, continuation));
        } else {
            fail(new AssertionError("The real thread " + caller.getName() + " has woken a simulated one"));
        }
    }

    private static Constructor<?> virtualThreadBuilder() {
        try {
            Constructor<?> constructor = Thread.ofVirtual().getClass().getDeclaredConstructor(Executor.class);
            constructor.setAccessible(true); // needs --add-opens=java.base/java.lang=ALL-UNNAMED
            return constructor;
        } catch (NoSuchMethodException e) {
            throw new LinkageError("This JDK cannot give virtual threads a scheduler", e);
        }
    }
}
