package io.skerry.system.access;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.skerry.api.BucketOption;
import io.skerry.api.Credentials;
import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.client.wire.Operation;
import io.skerry.s3.S3Gateway;
import io.skerry.server.node.StartException;
import java.io.IOException;
import java.lang.reflect.Field;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Tries every operation of both protocols as every kind of caller. It also tries each with a key that is allowed just
 * the row's actions, and with keys that lack just one of them.
 */
class AccessTableTest {
    private static Scene scene;
    private static NativeRows nativeRows;
    private static S3Gateway gateway;
    private static HttpClient http;

    @BeforeAll
    static void start(@TempDir Path data) throws IOException, StartException {
        scene = new Scene(data);
        nativeRows = new NativeRows(scene);
        gateway = S3Gateway.start(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), null,
                scene.cluster.node(0).keyring(), List.of(), false, new SimpleMeterRegistry());
        http = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).proxy(HttpClient.Builder.NO_PROXY).build();
    }

    @AfterAll
    static void stop() {
        http.close();
        gateway.close();
        scene.close();
    }

    @Test
    void everyNativeOperationHasARow() {
        Set<String> names = nativeRows.rows.keySet();
        assertThat(names.stream().map(name -> name.split(" ", 2)[0]).distinct()).containsExactlyInAnyOrderElementsOf(
                Stream.of(Operation.class.getFields()).filter(field -> field.getType() == Operation.class)
                        .map(Field::getName).toList());
        BucketOption.ALL.forEach(option -> assertThat(names).contains("GET_OPTION " + option, "SET_OPTION " + option));
    }

    /** The protocol has no anonymous calls. The nearest is a stranger's, whose handshake fails. */
    @TestFactory
    Stream<DynamicTest> throughTheNativeProtocol() {
        return tests(nativeRows.rows, new Credentials("NOBODY", "no secret"),
                key -> new NativeCaller(scene.cluster.client(0, key), scene.cluster.endpoint(0), key));
    }

    @TestFactory
    Stream<DynamicTest> throughS3() {
        URI address = URI.create("http://127.0.0.1:" + gateway.address().getPort());
        return tests(new S3Rows(scene).rows(), null, key -> new S3Caller(http, address, key));
    }

    private static <C> Stream<DynamicTest> tests(Map<String, Row<C>> rows, @Nullable Credentials anonymous,
            Function<@Nullable Credentials, C> connect) {
        List<C> callers = Stream.concat(scene.keys.stream(), Stream.of(anonymous)).map(connect).toList();
        C fitted = connect.apply(scene.fitted);
        return rows.entrySet().stream().map(each -> DynamicTest.dynamicTest(each.getKey(), () -> {
            Row<C> row = each.getValue();
            StringBuilder cells = new StringBuilder();
            for (C caller : callers) {
                cells.append(outcome(row, caller));
            }
            assertThat(cells.toString()).as("%s as root, owner, reader, other tenant, anonymous", each.getKey())
                    .isEqualTo(row.cells());
            if (!row.actions().isEmpty()) {
                scene.allowOnly(row.actions());
                assertThat(outcome(row, fitted)).as("%s with only %s", each.getKey(), row.actions()).isEqualTo('+');
            }
            for (String action : row.actions()) {
                scene.allowAllBut(action);
                assertThat(outcome(row, fitted)).as("%s without %s", each.getKey(), action).isEqualTo('-');
            }
        }));
    }

    private static <C> char outcome(Row<C> row, C caller) throws IOException, InterruptedException {
        try {
            row.attempt().make(caller);
            return '+';
        } catch (StoreException e) {
            // Whoever may not bypass governance meets the lock, which S3 also calls AccessDenied.
            if (e.refusal() == Refusal.DENIED
                    || (e.refusal() == Refusal.LOCKED && row.actions().contains("BypassGovernanceRetention"))) {
                return '-';
            }
            if (e.refusal() == Refusal.INVALID_REQUEST && row.cells().contains("!")) {
                return '!';
            }
            throw e;
        }
    }
}
