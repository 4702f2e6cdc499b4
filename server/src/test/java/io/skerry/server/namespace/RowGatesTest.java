package io.skerry.server.namespace;

import static org.assertj.core.api.Assertions.assertThat;

import io.skerry.api.ListQuery;
import io.skerry.api.file.Directories;
import io.skerry.api.file.FileType;
import io.skerry.api.file.NewAttributes;
import io.skerry.api.file.User;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;

/** Upper bounds on the rows that an operation reads and writes, which are the same however many entries there are. */
class RowGatesTest {
    private static final int PAGE = 100;

    private static final Map<String, Integer> GATES = Map.of(
            "put", 9,
            "delete", 11,
            "create", 10,
            "rename", 15,
            "remove", 12,
            "rename the directory", 14,
            "list a page of objects", 2 * PAGE + 4,
            "list a page of files", 4 * PAGE + 4);

    private final TestShard shard = new TestShard();
    private int entries;

    @Test
    void rowsTouchedAreFewAndTheSameAmongAThousandEntriesAndAHundredThousand() {
        Map<String, Integer> few = costsAmong(1000);

        assertThat(few).containsOnlyKeys(GATES.keySet())
                .allSatisfy((operation, rows) -> assertThat(rows).as(operation).isBetween(1, GATES.get(operation)));
        assertThat(costsAmong(100_000)).isEqualTo(few);
    }

    private Map<String, Integer> costsAmong(int count) {
        while (entries < count) {
            shard.putEmpty("directory/" + entries++);
        }
        long directory = new FileLookup.Name(User.ROOT, Inode.ROOT, "directory").run(shard.view()).inode();
        Map<String, Integer> costs = new TreeMap<>();
        BiConsumer<String, Runnable> measure = (operation, run) -> {
            shard.reads = 0;
            shard.writes = 0;
            run.run();
            costs.put(operation, shard.reads + shard.writes);
        };
        measure.accept("put", () -> shard.putEmpty("directory/5x"));
        measure.accept("delete", () -> shard.delete("directory/5x"));
        measure.accept("create", () -> shard.apply(new FileCommand.Create(User.ROOT, directory, "5x", FileType.REGULAR,
                NewAttributes.NONE, 0, null, new Draft(0, new Content.Empty(), List.of()))));
        measure.accept("rename", () -> rename(directory, "5x", "6x"));
        measure.accept("remove", () -> shard
                .apply(new FileCommand.Remove(User.ROOT, directory, "6x", Directories.Removal.NOT_DIRECTORY)));
        measure.accept("rename the directory", () -> rename(Inode.ROOT, "directory", "elsewhere"));
        rename(Inode.ROOT, "elsewhere", "directory");
        measure.accept("list a page of objects", () -> assertThat(
                shard.view().listObjects(new ListQuery("directory/", "/", "directory/5", PAGE)).entries())
                .hasSize(PAGE));
        measure.accept("list a page of files", () -> assertThat(
                new FileLookup.Entries(User.ROOT, directory, count / 2, PAGE).run(shard.view()).entries())
                .hasSize(PAGE));
        return costs;
    }

    private void rename(long directory, String from, String to) {
        shard.apply(new FileCommand.Rename(User.ROOT, directory, from, directory, to, true));
    }
}
