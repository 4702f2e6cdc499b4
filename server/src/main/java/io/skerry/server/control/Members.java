package io.skerry.server.control;

import static io.skerry.server.control.ControlEdit.require;

import io.skerry.api.Limits;
import io.skerry.api.NodeState;
import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.codec.Id;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/** The commands about nodes and their devices. */
final class Members {
    /** Past this many, a node forgets its oldest failed devices, whose pieces then count as lost if one returns. */
    private static final int REMEMBERED_DEVICES = 4 * Limits.DEVICES;

    private final ControlEdit edit;

    Members(ControlEdit edit) {
        this.edit = edit;
    }

    void register(ControlCommand.Register command) {
        require(command.level() >= edit.view.level(), FeatureLevel.tooOld(edit.view.level(), command.level()));
        NodeRecord old = edit.view.node(command.contact().node());
        if (old == null) {
            require(edit.view.nodes().stream().filter(node -> node.state() != NodeState.REMOVED).count() < Limits.NODES,
                    "The cluster has " + Limits.NODES + " nodes, which is the limit");
            save(new NodeRecord(command.contact(), command.address(), command.zone(), devices(command, List.of()),
                    NodeState.ACTIVE, nextGeneration(), 0, command.level()));
            raiseLevel();
            return;
        }
        require(old.state() != NodeState.REMOVED, "This node was removed from its cluster");
        require(old.contact().boot() <= command.contact().boot(), "This node has been started again since");
        List<DeviceRecord> devices = devices(command, old.devices());
        boolean changed = !old.zone().equals(command.zone()) || !devices.equals(old.devices());
        long generation = changed ? nextGeneration() : 0;
        boolean lostDevice = old.devices().stream()
                .anyMatch(device -> device.inService() && devices.stream()
                        .noneMatch(now -> now.inService() && now.number() == device.number()));
        save(new NodeRecord(command.contact(), command.address(), command.zone(), devices,
                old.state(), old.stateSince(),
                lostDevice ? generation : old.lastLoss(), command.level()));
        raiseLevel();
    }

    void change(Id id, NodeState from, NodeState to) {
        NodeRecord node = edit.view.node(id);
        if (node == null || node.state() != from || from == NodeState.REMOVED) {
            throw new StoreException(Refusal.INVALID_REQUEST, "The node's state has just changed: look again");
        }
        require(to == NodeState.ACTIVE || edit.view.nodes().stream()
                .anyMatch(other -> other.state() == NodeState.ACTIVE && !other.id().equals(id)),
                "Node " + node.label() + " is the only active one, so its data has nowhere to go: add a node first");
        boolean isLoss = node.isReliedOn() && (to == NodeState.DEAD || to == NodeState.REMOVED);
        // Nothing belongs on a node that is draining, drained or removed, so a step between those moves no piece.
        boolean movesPieces = isLoss || node.isMember() || to == NodeState.ACTIVE;
        save(node.withState(to, movesPieces ? nextGeneration() : node.stateSince(), isLoss));
        raiseLevel();
    }

    /** A node that is down or drained counts too, since it may come back with the build that it had. */
    private void raiseLevel() {
        int least = edit.view.nodes().stream().filter(node -> node.state() != NodeState.REMOVED)
                .mapToInt(NodeRecord::level).min().orElse(0);
        if (least > edit.view.level()) {
            edit.set(Tally.FEATURE_LEVEL, least);
        }
    }

    /** The listed devices with their numbers, and those that the node had before, in the order of their numbers. */
    private List<DeviceRecord> devices(ControlCommand.Register command, List<DeviceRecord> before) {
        Map<Id, DeviceRecord> devices = new HashMap<>();
        before.forEach(device -> devices.put(device.id(), device.outOfService()));
        for (DeviceRecord listed : command.devices()) {
            DeviceRecord known = devices.get(listed.id());
            devices.put(listed.id(), listed.withNumber(known != null ? known.number() : claim(listed)));
        }
        List<DeviceRecord> ordered = new ArrayList<>(devices.values());
        ordered.sort(Comparator.comparingInt(DeviceRecord::number));
        for (Iterator<DeviceRecord> each = ordered.iterator(); each.hasNext() && ordered.size() > REMEMBERED_DEVICES;) {
            if (!each.next().inService()) {
                each.remove();
            }
        }
        return ordered;
    }

    /** A disk that was carried over from another node keeps its number, and so its pieces. */
    private int claim(DeviceRecord listed) {
        for (NodeRecord owner : edit.view.nodes()) {
            for (DeviceRecord device : owner.devices()) {
                if (device.id().equals(listed.id())) {
                    require(!device.inService() || !owner.isReliedOn(),
                            "The device in " + listed.path() + " is in service on node " + owner.label());
                    save(owner.withDevices(owner.devices().stream().filter(other -> !other.equals(device)).toList()));
                    return device.number();
                }
            }
        }
        return (int) edit.add(Tally.LAST_DEVICE, 1);
    }

    private long nextGeneration() {
        return edit.set(Tally.MEMBERS_GENERATION, edit.add(Tally.GENERATION, 1));
    }

    private void save(NodeRecord node) {
        edit.put(ControlKeys.node(node.id()), node, NodeRecord::write);
    }
}
