package io.skerry.server.control;

import io.skerry.api.NodeState;
import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import io.skerry.server.codec.Id;
import io.skerry.server.fabric.Contact;
import java.util.List;

/**
 * A node that is or was a member.
 *
 * @param address where it speaks the native protocol
 * @param stateSince the generation in which it took this state
 * @param lastLoss the last generation in which pieces on it were given up, or 0
 * @param level the {@link FeatureLevel} of the build that it last ran
 */
public record NodeRecord(Contact contact, String address, String zone, List<DeviceRecord> devices, NodeState state,
        long stateSince, long lastLoss, int level) {
    private static final int FORMAT = 1;

    public Id id() {
        return contact.node();
    }

    /** Whether it is to have a share of the data and the votes, now or once it is back. */
    public boolean isMember() {
        return state == NodeState.ACTIVE || state == NodeState.DEAD;
    }

    /** Whether what it holds is counted on. */
    public boolean isReliedOn() {
        return state == NodeState.ACTIVE || state == NodeState.DRAINING;
    }

    /** For an operator. */
    public String label() {
        return id().toString().substring(0, 8) + " (" + address + ")";
    }

    NodeRecord withState(NodeState changed, long generation, boolean isLoss) {
        return new NodeRecord(contact, address, zone, devices, changed, generation, isLoss ? generation : lastLoss,
                level);
    }

    NodeRecord withDevices(List<DeviceRecord> changed) {
        return new NodeRecord(contact, address, zone, changed, state, stateSince, lastLoss, level);
    }

    void write(Encoder out) {
        out.tag(FORMAT).with(contact, Contact::write).text(address).text(zone).list(devices, DeviceRecord::write)
                .named(state).number(stateSince).number(lastLoss).number(level);
    }

    static NodeRecord read(Decoder in) {
        in.version("node row", FORMAT);
        return new NodeRecord(Contact.read(in), in.text(), in.text(), in.list(DeviceRecord::read), Values.readState(in),
                in.number(), in.number(), in.count());
    }
}
