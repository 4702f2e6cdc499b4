package io.skerry.server.cluster;

import io.skerry.api.DeviceClass;
import io.skerry.api.NodeState;
import io.skerry.server.codec.Id;
import io.skerry.server.control.DeviceRecord;
import io.skerry.server.control.NodeRecord;
import io.skerry.server.fabric.Contact;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Nodes that exist only as records, and that are up and have room until a test says otherwise. */
final class Fleet implements Reach {
    static final long TERABYTE = 1L << 40;

    final Set<Id> down = new HashSet<>();
    final Set<Id> full = new HashSet<>();

    private final Map<Id, NodeRecord> nodes = new LinkedHashMap<>();
    private int lastDevice;

    /** Equal nodes in one zone, with one fast device each. */
    void grow(int count) {
        for (int i = 0; i < count; i++) {
            add("", DeviceClass.FAST, TERABYTE);
        }
    }

    /** A node with a device for each capacity. */
    Id add(String zone, DeviceClass deviceClass, long... capacitiesBytes) {
        List<DeviceRecord> devices = new ArrayList<>();
        for (long capacityBytes : capacitiesBytes) {
            int number = ++lastDevice;
            devices.add(new DeviceRecord(number, new Id(2, number), "disk", deviceClass, capacityBytes, true));
        }
        Id id = new Id(1, nodes.size());
        nodes.put(id,
                new NodeRecord(new Contact(id, 1, "host", 1), "host:2", zone, devices, NodeState.ACTIVE, 1, 0, 1));
        return id;
    }

    /** A node that dies is down as well. */
    void set(Id id, NodeState state) {
        NodeRecord old = nodes.get(id);
        nodes.put(id, new NodeRecord(old.contact(), old.address(), old.zone(), old.devices(), state, 1, 0, 1));
        if (state == NodeState.DEAD) {
            down.add(id);
        } else {
            down.remove(id);
        }
    }

    Id node(int index) {
        return ids().get(index);
    }

    List<Id> ids() {
        return List.copyOf(nodes.keySet());
    }

    List<Id> active() {
        return nodes.values().stream().filter(node -> node.state() == NodeState.ACTIVE).map(NodeRecord::id).toList();
    }

    String zoneOf(Id node) {
        return nodes.get(node).zone();
    }

    Topology topology() {
        return new Topology(List.copyOf(nodes.values()));
    }

    @Override
    public boolean isUp(Id node) {
        return !down.contains(node);
    }

    @Override
    public boolean takesWrites(Id node) {
        return isUp(node);
    }

    @Override
    public boolean hasRoom(Site site, long bytes) {
        return !full.contains(site.node());
    }
}
