package io.skerry.benchmarks.matrix;

import io.skerry.benchmarks.load.Figures;
import io.skerry.benchmarks.load.Load;
import io.skerry.benchmarks.load.Meter;
import io.skerry.benchmarks.load.Payload;
import io.skerry.benchmarks.load.Schedule;
import io.skerry.benchmarks.load.Tally;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** One cell's load on one running server. */
final class Trial implements Closeable {
    private final Cell cell;
    private final Target target;
    private final Load load;

    Trial(Cell cell, Target target) throws IOException {
        this.cell = cell;
        this.target = target;
        this.load = new Load(target.driver(), cell.inFlight(), id -> new Payload(id, cell.sizeBytes()));
    }

    /** Stores what the gets will read, and warms up at full speed. With no rate, it measures at full speed too. */
    Figures measure(Duration warmUp, Duration duration, @Nullable Rate rate) throws IOException {
        load.store(cell.shape().reads() ? cell.objects() : 0);
        atFullSpeed(warmUp);
        double perSecond = Double.POSITIVE_INFINITY;
        if (rate != null) {
            perSecond = rate.isPercentage() ? atFullSpeed(duration).perSecond() * rate.value() / 100 : rate.value();
        }
        Meter meter = new Meter(target.processes());
        Figures figures = meter.read(load.run(cell.shape(), Schedule.fixedRate(duration, perSecond)));
        load.readBack();
        return figures;
    }

    Tally atFullSpeed(Duration duration) throws IOException {
        return load.run(cell.shape(), Schedule.closedLoop(duration));
    }

    @Override
    public void close() throws IOException {
        load.close();
    }
}
