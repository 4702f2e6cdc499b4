package io.skerry.server.cluster;

import io.skerry.api.DeviceClass;
import io.skerry.api.NodeState;
import io.skerry.server.codec.Id;
import io.skerry.server.control.DeviceRecord;
import io.skerry.server.control.NodeRecord;

/**
 * A device, as a place for pieces.
 *
 * @param serving whether pieces belong here: its node is active, and it is in service
 * @param reliedOn whether the pieces that are here count towards protection
 */
public record Site(int device, Id node, String zone, DeviceClass deviceClass, long capacityBytes, boolean serving,
        boolean reliedOn, NodeState nodeState) {
    Site(NodeRecord node, DeviceRecord device) {
        this(device.number(), node.id(), node.zone(), device.deviceClass(), device.capacityBytes(),
                device.inService() && node.state() == NodeState.ACTIVE, device.inService() && node.isReliedOn(),
                node.state());
    }

    /** Whether it is out of use now, and may yet come back with its pieces. */
    public boolean mayReturn() {
        return !serving && (nodeState == NodeState.ACTIVE || nodeState == NodeState.DEAD);
    }
}
