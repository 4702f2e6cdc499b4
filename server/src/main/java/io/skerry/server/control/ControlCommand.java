package io.skerry.server.control;

import io.skerry.api.DeviceClass;
import io.skerry.api.NodeState;
import io.skerry.api.Protection;
import io.skerry.api.access.KeyTerms;
import io.skerry.api.file.Export;
import io.skerry.api.file.Subnet;
import io.skerry.server.codec.Id;
import io.skerry.server.fabric.Contact;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A change to the control state. */
public sealed interface ControlCommand {
    /** Founds the cluster with its first tenant and its root key, and with the founder as its only voter. */
    record Found(ClusterRecord cluster, TenantRecord tenant, AccessKeyRecord rootKey,
            Id founder) implements ControlCommand {}

    record AddAccessKey(AccessKeyRecord key) implements ControlCommand {}

    record RemoveAccessKey(String accessKey) implements ControlCommand {}

    record ChangeAccessKey(String accessKey, KeyTerms terms) implements ControlCommand {}

    record AddTenant(TenantRecord tenant) implements ControlCommand {}

    record AddNamedKey(NamedKeyRecord key) implements ControlCommand {}

    /** Sets one of a bucket's options to a value that its proposer has checked and encoded, or unsets it. */
    @SuppressWarnings("ArrayRecordComponent")
    record SetOption(String bucket, long bucketId, int code, byte @Nullable [] value) implements ControlCommand {}

    /** Claims a name, and returns the id that replaces the record's. */
    record AddBucket(BucketRecord bucket) implements ControlCommand {}

    /** Frees a name, if the bucket with that id still has it, and leaves the id's tombstone. */
    record RemoveBucket(String name, long id) implements ControlCommand {}

    /** Changes the settings that are not null. */
    record ChangeBucket(String name, @Nullable Protection protection,
            @Nullable DeviceClass deviceClass) implements ControlCommand {}

    record BeginMove(String bucket, int shard) implements ControlCommand {}

    /** Makes the shard that a bucket moved to its home, if that move is still the bucket's. */
    record EndMove(String bucket, long move) implements ControlCommand {}

    /** A node says where it is and which devices it has. Those that it no longer lists go out of service. */
    record Register(Contact contact, String address, String zone, List<DeviceRecord> devices, int level)
            implements
                ControlCommand {
        /** Of a node that runs this build. */
        public Register(Contact contact, String address, String zone, List<DeviceRecord> devices) {
            this(contact, address, zone, devices, FeatureLevel.OWN);
        }

        /** Whether the record says all of this already. */
        public boolean isRecordedIn(NodeRecord node) {
            return contact.equals(node.contact()) && address.equals(node.address()) && zone.equals(node.zone())
                    && level == node.level() && inService(devices).equals(inService(node.devices()));
        }

        private static Set<DeviceRecord> inService(List<DeviceRecord> devices) {
            return devices.stream().filter(DeviceRecord::inService).map(device -> device.withNumber(0))
                    .collect(Collectors.toSet());
        }
    }

    /** Refused unless the node is still in the state {@code from}. */
    record ChangeNode(Id node, NodeState from, NodeState to) implements ControlCommand {}

    /** Plans a shard under a number that was never used. */
    record AddShard(Id firstVoter) implements ControlCommand {}

    /** Gives up a shard, unless it has been founded or given a bucket since its sender looked. */
    record DropShard(int number, boolean founded) implements ControlCommand {}

    record WantVoters(int group, List<Id> wanted) implements ControlCommand {}

    /** The first report founds a shard. */
    record ReportVoters(int group, List<Id> voters) implements ControlCommand {}

    /** Returns the scrub's number. */
    record StartScrub(long nowMillis) implements ControlCommand {}

    /** Replaces the bucket's export to the same network, if it has one. */
    record AddExport(long bucketId, Export export) implements ControlCommand {}

    /** Removes all of the bucket's exports if the network is null. */
    record RemoveExports(String bucket, long bucketId, @Nullable Subnet network) implements ControlCommand {}

    /**
     * Replaces the client's leases on the same node, and those elsewhere whose ids it has presented. It inherits the
     * ones of its own incarnation.
     */
    record BeginLease(LeaseRecord lease, List<Long> presented) implements ControlCommand {}

    record EndReclaims(List<LeaseRecord.Name> leases) implements ControlCommand {}

    record LapseLeases(List<LeaseRecord.Name> leases) implements ControlCommand {}

    record EndLeases(List<LeaseRecord.Name> leases) implements ControlCommand {}

    /** Refused unless it is the next revision. */
    record ReplaceClusterKeys(ClusterRecord cluster) implements ControlCommand {}

    /** A command that holds something wrapped by a tenant's key. It is refused if that key has been replaced. */
    record UnderTenantKey(String tenant, long keyId, ControlCommand command) implements ControlCommand {}

    /** Gives a tenant its next key, once its last rotation has ended. */
    record BeginRotation(TenantRecord tenant) implements ControlCommand {}

    record Rewrap(List<Rewrapping> rows) implements ControlCommand {}

    /** Forgets a tenant's former key. Its sender has rewrapped all that it saw after the rotation began. */
    record EndRotation(String tenant, long keyId) implements ControlCommand {}

    /** Does nothing if one is under way. */
    record BeginDestruction(String tenant) implements ControlCommand {}

    /** The first decision on an attempt stands. */
    record DecideDestruction(String tenant, long attempt, boolean destroy) implements ControlCommand {}

    record DropKeys(String tenant, long attempt, List<String> accessKeys, List<String> namedKeys)
            implements
                ControlCommand {}

    /** Its sender has destroyed, or spared, all that it saw after the decision. */
    record EndDestruction(String tenant, long attempt, boolean destroyed) implements ControlCommand {}

    /** Refused unless the cluster is empty, or is restoring that backup. New ids will be above {@code lastBucket}. */
    record BeginRestore(String backup, long lastBucket) implements ControlCommand {}

    /** Gives the record an id and keeps it aside, unless its name is taken or reserved. */
    record ReserveBucket(BucketRecord bucket) implements ControlCommand {}

    record RestoreOption(SetOption option) implements ControlCommand {}

    /** Puts the record in the place of its reservation. */
    record PublishBucket(BucketRecord bucket, List<Export> exports) implements ControlCommand {}

    /** Keeps the name of a tenant that the backed-up cluster had destroyed from being given out again. */
    record RetireTenant(String name) implements ControlCommand {}

    record EndRestore() implements ControlCommand {}

    default byte[] encode() {
        return ControlCodec.encode(this);
    }

    static ControlCommand decode(byte[] command) {
        return ControlCodec.decode(command);
    }
}
