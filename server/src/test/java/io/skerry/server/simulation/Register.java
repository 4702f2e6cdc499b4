package io.skerry.server.simulation;

import java.util.ArrayList;
import java.util.List;

/** What one key, or one run of a file's bytes, may hold, given the writes that were begun and how they ended. */
final class Register {
    private final String name;
    private final List<Write> writes = new ArrayList<>();
    private long clock;
    /** When the latest write began that is known to have happened. All that had ended by then are written over. */
    private long floor;

    /** Until it is acknowledged or refused, it may take effect at any time. */
    final class Write {
        private final String value;
        private final long begun = ++clock;
        private long ended = Long.MAX_VALUE;

        private Write(String value) {
            this.value = value;
        }

        void happened() {
            ended = Math.min(ended, ++clock);
            floor = Math.max(floor, begun);
        }

        void refused() {
            if (ended != Long.MAX_VALUE) {
                throw new AssertionError(name + " has shown '" + value + "', whose write was then refused");
            }
            writes.remove(this);
        }
    }

    final class Read {
        private final long floorAtStart = floor;

        /** For a read that may see what is not committed. */
        void glimpsed(String value) {
            sourcesOf(value);
        }

        void saw(String value) {
            List<Write> sources = sourcesOf(value);
            if (sources.size() == 1) {
                sources.getFirst().happened();
            }
        }

        private List<Write> sourcesOf(String value) {
            List<Write> possible = writes.stream().filter(write -> write.ended > floorAtStart).toList();
            List<Write> sources = possible.stream().filter(write -> write.value.equals(value)).toList();
            if (sources.isEmpty()) {
                throw new AssertionError(name + " shows '" + value + "', but can only hold one of "
                        + possible.stream().map(write -> "'" + write.value + "'").toList());
            }
            return sources;
        }
    }

    Register(String name, String initial) {
        this.name = name;
        write(initial).happened();
    }

    Write write(String value) {
        Write write = new Write(value);
        writes.add(write);
        return write;
    }

    Read read() {
        return new Read();
    }
}
