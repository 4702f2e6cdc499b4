package io.skerry.benchmarks.matrix;

import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.benchmarks.load.Figures;
import io.skerry.benchmarks.load.Shape;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ResultsTest {
    private static final Cell CELL = new Cell(Protocol.S3, Shape.PUT, 65_536, 16, 1, 256);
    private static final Result SKERRY = result(Server.SKERRY, round(9000, 1), round(100, 9), round(800, 2));

    @Test
    void comparesTheMedianRoundWithTheBestPeerForEachFigure() {
        Results results = new Results(
                List.of(SKERRY, result(Server.MINIO, round(200, 20)), result(Server.GARAGE, round(100, 8))));

        assertThat(results.ratiosOf(SKERRY)).contains(new Results.Ratios(4, 0.25));
        assertThat(results.failed()).isFalse();
    }

    @Test
    void showsNoFigureOfAFailedCellAndNoRatioBesideIt() {
        Result failed = result(Server.GARAGE, round(100, 8)).failedWith("HTTP/1.1 503");
        Results results = new Results(List.of(SKERRY, result(Server.MINIO, round(200, 20)), failed));

        assertThat(results.ratiosOf(SKERRY)).isEmpty();
        assertThat(results.markdown()).contains("| garage | 1 | 16 | failed |  |");
        assertThat(results.failed()).isTrue();
    }

    private static Result result(Server server, Figures... rounds) {
        return new Result(CELL, server, List.of(rounds), Map.of(), null);
    }

    private static Figures round(double perSecond, double p99Micros) {
        return new Figures(1, perSecond, 0, 0, p99Micros, 0, 0, 0, 0, 0, 0, 0);
    }
}
