package io.skerry.server.node;

import io.skerry.api.DeviceClass;
import io.skerry.api.Limits;
import io.skerry.server.blob.Device;
import io.skerry.server.cluster.ControlState;
import io.skerry.server.codec.FormatException;
import io.skerry.server.codec.Id;
import io.skerry.server.control.DeviceRecord;
import io.skerry.server.control.NodeRecord;
import io.skerry.server.pieces.Devices;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Opens a node's devices at its start, and decides what it means when one that it had is not there. */
final class DeviceOpener {
    private static final Logger LOG = LoggerFactory.getLogger(DeviceOpener.class);

    private final NodeConfig config;
    private final Path builtIn;
    private final Id cluster;
    private final List<DeviceRecord> known;
    private final boolean alone;

    DeviceOpener(NodeConfig config, DataFolder folder, Arrival arrival, ControlState state) {
        NodeRecord record = state.topology().node(arrival.identity().node());
        this.config = config;
        this.builtIn = folder.device();
        this.cluster = arrival.identity().cluster();
        this.known = record == null ? List.of() : record.devices();
        this.alone = arrival.isAlone();
    }

    void openInto(Devices devices) throws IOException, StartException {
        Set<Id> opened = new HashSet<>();
        for (DeviceConfig wanted : configured()) {
            Path dir = wanted.dir();
            Device device = Device.existsIn(dir) || mayMakeNew(dir) ? open(dir) : null;
            if (device != null) {
                devices.add(device, dir, wanted.deviceClass());
                if (!opened.add(device.id())) {
                    throw new StartException("The device in " + dir + " is a copy of another of this node's");
                }
            }
        }
    }

    /** Null if its disk has failed, and the others can stand in. A foreign or newer device is a mistake, and refused. */
    private @Nullable Device open(Path dir) throws IOException {
        try {
            DeviceBallast ballast = new DeviceBallast(config.disk(), dir);
            ballast.releaseIfNeeded();
            Device device = Device.open(config.disk(), dir, cluster, config.device(), config.metrics());
            if (!isBuiltIn(dir)) { // that one has the metadata's
                ballast.restore();
            }
            return device;
        } catch (IOException e) {
            if (alone || e.getCause() instanceof FormatException || !hadOneIn(dir)) {
                throw e;
            }
            LOG.error("{}. It stays out of service", e.getMessage());
            return null;
        }
    }

    private boolean hadOneIn(Path dir) {
        return config.devices().isEmpty()
                ? !known.isEmpty()
                : known.stream().anyMatch(device -> device.path().equals(dir.toString()));
    }

    /** The one in the data folder stays in use beside any that are added later. */
    private List<DeviceConfig> configured() throws StartException {
        Map<Path, DeviceConfig> byDir = new LinkedHashMap<>();
        for (DeviceConfig device : config.devices()) {
            Path dir = device.dir().toAbsolutePath().normalize();
            if (byDir.put(dir, new DeviceConfig(device.deviceClass(), dir)) != null) {
                throw new StartException("The device " + dir + " is given twice");
            }
        }
        if (byDir.isEmpty() || (Device.existsIn(builtIn) && byDir.keySet().stream().noneMatch(this::isBuiltIn))) {
            byDir.put(builtIn, new DeviceConfig(DeviceClass.FAST, builtIn));
        }
        if (byDir.size() > Limits.DEVICES) {
            throw new StartException("A node has at most " + Limits.DEVICES + " devices");
        }
        return List.copyOf(byDir.values());
    }

    private boolean mayMakeNew(Path dir) throws StartException {
        boolean hadOne = hadOneIn(dir);
        if (hadOne && alone) {
            throw new StartException(dir + " is missing or empty, and no other node has its data: mount or restore it");
        }
        if (hadOne && !Files.isDirectory(dir)) {
            LOG.warn("The device {} is missing, and stays out of service. An empty folder there would be taken for "
                    + "a new disk", dir);
            return false;
        }
        return true;
    }

    private boolean isBuiltIn(Path dir) {
        try {
            return Files.isSameFile(dir, builtIn);
        } catch (IOException _) {
            return false;
        }
    }
}
