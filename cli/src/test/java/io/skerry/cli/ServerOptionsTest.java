package io.skerry.cli;

import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

/** Only reads settings: no node starts, so nothing calls the addresses named here. */
class ServerOptionsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --join 192.0.2.1:9002                                       | --bind
            --join 192.0.2.1:9002 --advertise 192.0.2.2                 | --bind
            --join 192.0.2.1:9002 --bind 0.0.0.0 --advertise 127.0.0.1  | --advertise
            """)
    void aJoinerThatTheClusterCouldNotReachIsRefused(String flags, String advice) {
        assertThatThrownBy(() -> read(flags)).isInstanceOf(Failure.class).hasMessageContaining(advice);
    }

    @ParameterizedTest
    @ValueSource(strings = {"--join 127.0.0.1:9002", "--join 192.0.2.1:9002 --bind 192.0.2.2"})
    void aReachableJoinerIsAccepted(String flags) {
        assertThatNoException().isThrownBy(() -> read(flags));
    }

    private static void read(String flags) {
        ServerOptions options = new ServerOptions();
        Converters.register(new CommandLine(options)).parseArgs(flags.split(" "));
        options.nodeConfig(new Environment(Map.of()));
    }
}
