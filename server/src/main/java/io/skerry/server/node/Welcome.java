package io.skerry.server.node;

import static java.util.Objects.requireNonNull;

import io.skerry.server.cluster.ControlState;
import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import io.skerry.server.codec.FormatException;
import io.skerry.server.control.AccessKeyRecord;
import io.skerry.server.control.ClusterRecord;
import io.skerry.server.control.ControlUpdate;
import io.skerry.server.fabric.Contact;
import io.skerry.server.kv.SortedRows;
import java.util.List;

/**
 * What a node needs to unlock the cluster's keys and find its peers. A member gives it to a node that joins, and each
 * keeps its own for the next start.
 */
record Welcome(ControlState state, List<Contact> contacts) {
    private static final CheckedFile FORM = new CheckedFile("SKERRYCL", 1, "cluster file");

    ClusterRecord cluster() {
        return requireNonNull(state.view().cluster());
    }

    byte[] encode() {
        return FORM.encode(new Encoder().with(ControlUpdate.essentialsOf(state.rows()), ControlUpdate::write)
                .list(contacts, Contact::write));
    }

    static Welcome decode(byte[] bytes, Object origin) {
        Decoder in = FORM.decode(bytes, origin);
        ControlState state = new ControlState(ControlUpdate.read(in).appliedTo(SortedRows.EMPTY));
        if (state.view().cluster() == null || state.view().accessKeys().stream().noneMatch(AccessKeyRecord::root)) {
            throw new FormatException(origin + " lacks the cluster's keys");
        }
        return new Welcome(state, in.list(Contact::read));
    }
}
