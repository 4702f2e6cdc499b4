package io.skerry.system.formats;

import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.BucketOption;
import io.skerry.api.ListQuery;
import io.skerry.server.control.ControlQuery;
import io.skerry.server.fabric.Service;
import io.skerry.server.namespace.Content;
import io.skerry.server.namespace.Lookup;
import io.skerry.server.node.Node;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Fails when this build has something that the fixtures of its level lack. docs/formats.md says what to do then. */
class FixtureCoverageTest {
    private static final Pattern TABLE = Pattern.compile("(?:table|named|raised|tag)\\('(.)'");
    private final Fixtures fixtures = Fixtures.latest();

    @Test
    void everyTableHasRows(@TempDir Path folder) throws IOException {
        List<Path> nodes = List.of(fixtures.unpack("node", folder.resolve("node")),
                fixtures.unpack("restoring", folder.resolve("restoring")));
        List<String> keyClasses = List.of("control/ControlKeys.java", "namespace/Keys.java");
        for (int group = 0; group < keyClasses.size(); group++) {
            Set<String> stored = new HashSet<>();
            for (Path node : nodes) {
                Fixtures.flushedRows(node, group).keySet().forEach(key -> stored.add(key.substring(8, 9)));
            }
            assertThat(stored.remove("\0")).as("the group's own table").isTrue();
            String source = Files
                    .readString(Path.of("../server/src/main/java/io/skerry/server", keyClasses.get(group)));
            assertThat(stored).hasSameElementsAs(TABLE.matcher(source).results().map(table -> table.group(1)).toList());
        }
    }

    @Test
    void everyFormOfContentIsStored(@TempDir Path data) throws Exception {
        try (Node node = Node.start(Fixtures.config(fixtures.unpack("node", data)))) {
            Set<Class<?>> forms = new HashSet<>();
            for (String bucket : Stock.BUCKETS) {
                node.root().objects().list(bucket, ListQuery.ALL).entries().forEach(object -> forms
                        .add(node.bucket(bucket).read(new Lookup.Find(object.key())).object().content().getClass()));
            }
            assertThat(forms).containsAll(Values.formsOf(Content.class));
        }
    }

    @Test
    void everyBucketOptionIsSet() {
        assertThat(Stock.SETTINGS).<Object>extracting(Stock.Setting::option).containsAll(BucketOption.ALL);
    }

    @Test
    void everyCommandAndLookupHasALine() throws Exception {
        Set<Class<?>> forms = new HashSet<>();
        for (List<String> line : fixtures.table("commands")) {
            forms.add(Commands.decode(line).getFirst().getClass());
        }
        Commands.FAMILIES.forEach(family -> assertThat(forms).containsAll(Values.formsOf(family)));
    }

    @Test
    void everyNativeOperationWasRecorded() throws IOException {
        assertThat(fixtures.table("native")).extracting(List::getFirst).containsAll(Line.OPERATIONS.keySet());
    }

    @Test
    void everyCallBetweenNodesWasRecorded() throws Exception {
        List<List<String>> calls = fixtures.table("peers");
        assertThat(calls).extracting(List::getFirst).containsAll(Peer.SERVICES.stream().map(Service::name).toList());
        for (Class<?> form : Values.formsOf(ControlQuery.class)) {
            byte tag = ((ControlQuery<?>) new Samples().of(form, true)).encode()[0];
            assertThat(calls).as(form.getSimpleName()).anyMatch(call -> call.getFirst().equals("raft.query")
                    && call.get(2).startsWith("0000" + Values.HEX.toHexDigits(tag)));
        }
    }
}
