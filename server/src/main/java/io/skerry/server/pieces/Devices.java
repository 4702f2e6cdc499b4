package io.skerry.server.pieces;

import io.skerry.api.DeviceClass;
import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.blob.Device;
import io.skerry.server.cluster.Usage;
import io.skerry.server.control.DeviceRecord;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** This node's devices, under the numbers that the cluster has given them. */
public final class Devices implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Devices.class);

    private final List<Slot> slots = new CopyOnWriteArrayList<>();
    private volatile Map<Integer, Device> byNumber = Map.of();
    private volatile Map<Integer, Usage> usage = Map.of();

    private static final class Slot {
        volatile Device device;
        final Path dir;
        final DeviceClass deviceClass;
        volatile Usage usage = Usage.UNKNOWN;
        /** Its folder is gone, or its disk does not answer, so it has been closed. */
        volatile boolean lost;
        volatile boolean reopening;
        int number;

        Slot(Device device, Path dir, DeviceClass deviceClass) {
            this.device = device;
            this.dir = dir;
            this.deviceClass = deviceClass;
        }

        boolean isInService() {
            return !lost && (reopening || device.isInService());
        }

        void measure() {
            usage = new Usage(device.usedBytes(), device.freeBytes(), device.isSlow());
        }

        Stream<String> problems() {
            Stream<String> found = device.problems().stream();
            return usage.slow()
                    ? Stream.concat(found, Stream.of("The device in " + dir + " is very slow, and is passed over"))
                    : found;
        }
    }

    /** Takes over an open device. */
    public void add(Device device, Path dir, DeviceClass deviceClass) {
        Slot slot = new Slot(device, dir, deviceClass);
        slots.add(slot);
        slot.measure();
    }

    /** Learns their numbers from this node's record. Until then a device holds nothing that a row can name. */
    public synchronized void number(List<DeviceRecord> registered) {
        for (Slot slot : slots) {
            slot.number = registered.stream().filter(record -> record.id().equals(slot.device.id()))
                    .mapToInt(DeviceRecord::number).findAny().orElse(0);
        }
        publish();
    }

    /** As they are now, unnumbered. */
    public List<DeviceRecord> describe() {
        return slots.stream().map(slot -> new DeviceRecord(0, slot.device.id(), slot.dir.toString(), slot.deviceClass,
                slot.usage.usedBytes() + slot.usage.freeBytes(), slot.isInService())).toList();
    }

    /** Measures each, and closes one that has been lost. Any thread may call it. */
    public void check() {
        for (Slot slot : slots) {
            if (!slot.lost) {
                check(slot);
            }
        }
        publish();
    }

    /** Opens again those that need it, and says whether any did. The others serve meanwhile. One caller at a time. */
    public boolean reopenDamaged() {
        List<Slot> damaged = slots.stream().filter(slot -> !slot.lost && slot.device.needsReopening()).toList();
        for (Slot slot : damaged) {
            slot.reopening = true;
            try {
                slot.device = slot.device.reopen();
            } catch (IOException e) {
                LOG.error("{}", e.getMessage());
                lose(slot);
            } finally {
                slot.reopening = false;
                publish();
            }
        }
        return !damaged.isEmpty();
    }

    /** A read that waits for a disk holds a carrier of virtual threads, so all else on the node may wait too. */
    public boolean holdUpReaders() {
        return slots.stream().anyMatch(slot -> slot.device.isSlowToRead());
    }

    /** By number, without those that are lost. */
    public Map<Integer, Device> open() {
        return byNumber;
    }

    /** By number, as last measured. */
    public Map<Integer, Usage> usage() {
        return usage;
    }

    /** What is wrong with the devices that are still in service, or else with the others. */
    public List<String> problems(boolean inService) {
        return slots.stream().filter(slot -> slot.isInService() == inService)
                .flatMap(slot -> slot.lost ? Stream.of(lossOf(slot)) : slot.problems()).toList();
    }

    Device get(int number) {
        Device device = byNumber.get(number);
        if (device == null) {
            throw new StoreException(Refusal.UNAVAILABLE, "Device " + number + " is not in service on its node");
        }
        return device;
    }

    @Override
    public void close() {
        slots.forEach(slot -> slot.device.close());
    }

    private void check(Slot slot) {
        try {
            // Open files outlive their folder, so writes alone would not notice before the next segment.
            if (Device.existsIn(slot.dir)) {
                slot.measure();
                return;
            }
        } catch (StoreException e) {
            LOG.error("{}", e.getMessage());
        }
        lose(slot);
    }

    private static void lose(Slot slot) {
        slot.lost = true;
        slot.usage = Usage.UNKNOWN;
        LOG.error("{}", lossOf(slot));
        slot.device.close();
    }

    private static String lossOf(Slot slot) {
        return "The device in " + slot.dir + " is out of service, because its folder is gone or cannot be read";
    }

    private synchronized void publish() {
        List<Slot> usable = slots.stream().filter(slot -> slot.number != 0 && !slot.lost).toList();
        byNumber = usable.stream().collect(Collectors.toUnmodifiableMap(slot -> slot.number, slot -> slot.device));
        usage = usable.stream().collect(Collectors.toUnmodifiableMap(slot -> slot.number, slot -> slot.usage));
    }
}
