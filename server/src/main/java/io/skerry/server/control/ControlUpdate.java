package io.skerry.server.control;

import static java.util.Objects.requireNonNull;

import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import io.skerry.server.kv.Cursor;
import io.skerry.server.kv.RowChange;
import io.skerry.server.kv.Rows;
import io.skerry.server.kv.SortedRows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * What brings a copy of the control state up to date.
 *
 * @param whole whether the rows replace the copy, rather than change it
 */
public record ControlUpdate(boolean whole, List<RowChange> rows) {
    /** From a copy that holds that many changes. */
    static ControlUpdate since(long known, Rows rows) {
        long latest = new ControlView(rows).tally(Tally.CHANGES);
        if (known == 0 || known > latest || latest - known > ControlMachine.JOURNALLED_CHANGES) {
            return new ControlUpdate(true, copy(rows, ControlKeys.CLUSTER, ControlKeys.END_OF_COPIED));
        }
        Set<byte[]> keys = new TreeSet<>(Arrays::compareUnsigned);
        for (long change = known + 1; change <= latest; change++) {
            keys.addAll(new Decoder(requireNonNull(rows.get(ControlKeys.journal(change)))).list(Decoder::bytes));
        }
        return new ControlUpdate(false, keys.stream().map(key -> new RowChange(key, rows.get(key))).toList());
    }

    /** What a node needs before it has reached the control group: to unlock, find its peers, and let the root key in. */
    public static ControlUpdate essentialsOf(Rows rows) {
        AccessKeyRecord root = new ControlView(rows).rootKey();
        List<RowChange> essentials = new ArrayList<>();
        for (byte[] key : List.of(ControlKeys.CLUSTER, ControlKeys.tally(Tally.FEATURE_LEVEL),
                ControlKeys.accessKey(root.accessKey()), ControlKeys.tenant(root.tenant()))) {
            essentials.add(new RowChange(key, rows.get(key)));
        }
        for (byte[] table : List.of(ControlKeys.GROUPS, ControlKeys.NODES)) {
            essentials.addAll(copy(rows, table, Rows.endOf(table)));
        }
        return new ControlUpdate(true, essentials);
    }

    public SortedRows appliedTo(SortedRows copy) {
        return (whole ? SortedRows.EMPTY : copy).with(rows);
    }

    public void write(Encoder out) {
        out.flag(whole).list(rows, RowChange::write);
    }

    public static ControlUpdate read(Decoder in) {
        return new ControlUpdate(in.flag(), in.list(RowChange::read));
    }

    private static List<RowChange> copy(Rows rows, byte[] from, byte[] until) {
        List<RowChange> found = new ArrayList<>();
        try (Cursor cursor = rows.scan(from, until)) {
            while (cursor.next()) {
                found.add(new RowChange(cursor.key(), cursor.value()));
            }
        }
        return found;
    }
}
