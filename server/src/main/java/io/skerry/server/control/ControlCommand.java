package io.skerry.server.control;

import io.skerry.api.DeviceClass;
import io.skerry.api.NodeState;
import io.skerry.api.Protection;
import io.skerry.api.access.KeyTerms;
import io.skerry.api.file.Export;
import io.skerry.api.file.Subnet;
import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import io.skerry.server.codec.FormatException;
import io.skerry.server.codec.Id;
import io.skerry.server.fabric.Contact;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A change to the control state. A tag's meaning never changes: new behaviour takes a new tag. */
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
        Encoder out = new Encoder();
        return (switch (this) {
            case Found(var cluster, var tenant, var rootKey, var founder) -> out.tag(1)
                    .with(cluster, ClusterRecord::write).with(tenant, TenantRecord::write)
                    .with(rootKey, AccessKeyRecord::write).id(founder);
            case AddAccessKey(var key) -> out.tag(2).with(key, AccessKeyRecord::write);
            case RemoveAccessKey(var accessKey) -> out.tag(3).text(accessKey);
            case AddBucket(var bucket) -> out.tag(4).with(bucket, BucketRecord::write);
            case RemoveBucket(var name, var id) -> out.tag(5).text(name).number(id);
            case ChangeBucket(var name, var protection, var deviceClass) -> out.tag(6).text(name)
                    .optional(protection, Values::writeProtection).optional(deviceClass, (value, to) -> to.named(value));
            case BeginMove(var bucket, var shard) -> out.tag(7).text(bucket).number(shard);
            case EndMove(var bucket, var move) -> out.tag(8).text(bucket).number(move);
            case Register(var contact, var address, var zone, var devices, var level) -> out.tag(9)
                    .with(contact, Contact::write).text(address).text(zone).list(devices, DeviceRecord::write)
                    .number(level);
            case ChangeNode(var node, var from, var to) -> out.tag(10).id(node).named(from)
                    .named(to);
            case AddShard(var firstVoter) -> out.tag(11).id(firstVoter);
            case DropShard(var number, var founded) -> out.tag(12).number(number).flag(founded);
            case WantVoters(var group, var wanted) -> out.tag(13).number(group).ids(wanted);
            case ReportVoters(var group, var voters) -> out.tag(14).number(group).ids(voters);
            case BeginRestore(var backup, var lastBucket) -> out.tag(32).text(backup).number(lastBucket);
            case ReserveBucket(var bucket) -> out.tag(33).with(bucket, BucketRecord::write);
            case RestoreOption(var option) -> out.tag(34).raw(option.encode());
            case PublishBucket(var bucket, var exports) -> out.tag(35).with(bucket, BucketRecord::write)
                    .list(exports, Values::writeTerms);
            case EndRestore() -> out.tag(36);
            case RetireTenant(var name) -> out.tag(37).text(name);
            case StartScrub(var nowMillis) -> out.tag(15).number(nowMillis);
            case AddExport(var bucketId, var export) -> out.tag(16).number(bucketId).text(export.bucket())
                    .with(export, Values::writeTerms);
            case RemoveExports(var bucket, var bucketId, var network) -> out.tag(17).text(bucket).number(bucketId)
                    .optional(network, Values::writeSubnet);
            case BeginLease(var lease, var presented) -> out.tag(18).with(lease, LeaseRecord::write)
                    .with(presented, Values::writeLeaseIds);
            case EndReclaims(var leases) -> out.tag(19).list(leases, LeaseRecord.Name::write);
            case LapseLeases(var leases) -> out.tag(20).list(leases, LeaseRecord.Name::write);
            case EndLeases(var leases) -> out.tag(21).list(leases, LeaseRecord.Name::write);
            case ChangeAccessKey(var accessKey, var terms) ->
                out.tag(22).text(accessKey).with(terms, Values::writeKeyTerms);
            case AddTenant(var tenant) -> out.tag(23).with(tenant, TenantRecord::write);
            case AddNamedKey(var key) -> out.tag(24).with(key, NamedKeyRecord::write);
            case SetOption(var bucket, var bucketId, var code, var value) -> out.tag(25).text(bucket).number(bucketId)
                    .tag(code).optional(value, (bytes, to) -> to.bytes(bytes));
            case ReplaceClusterKeys(var cluster) -> out.tag(40).with(cluster, ClusterRecord::write);
            case UnderTenantKey(var tenant, var keyId, var command) -> out.tag(41).text(tenant).number(keyId)
                    .bytes(command.encode());
            case BeginRotation(var tenant) -> out.tag(42).with(tenant, TenantRecord::write);
            case Rewrap(var rows) -> out.tag(43).list(rows, Rewrapping::write);
            case EndRotation(var tenant, var keyId) -> out.tag(44).text(tenant).number(keyId);
            case BeginDestruction(var tenant) -> out.tag(45).text(tenant);
            case DecideDestruction(var tenant, var attempt, var destroy) -> out.tag(46).text(tenant).number(attempt)
                    .flag(destroy);
            case DropKeys(var tenant, var attempt, var accessKeys, var namedKeys) -> out.tag(47).text(tenant)
                    .number(attempt).texts(accessKeys)
                    .texts(namedKeys);
            case EndDestruction(var tenant, var attempt, var destroyed) -> out.tag(48).text(tenant).number(attempt)
                    .flag(destroyed);
        }).toBytes();
    }

    static ControlCommand decode(byte[] command) {
        Decoder in = new Decoder(command);
        int tag = in.tag();
        return switch (tag) {
            case 1 -> new Found(ClusterRecord.read(in), TenantRecord.read(in), AccessKeyRecord.read(in), in.id());
            case 2 -> new AddAccessKey(AccessKeyRecord.read(in));
            case 3 -> new RemoveAccessKey(in.text());
            case 4 -> new AddBucket(BucketRecord.read(in));
            case 5 -> new RemoveBucket(in.text(), in.number());
            case 6 -> new ChangeBucket(in.text(), in.optional(Values::readProtection), in.optional(Values::readClass));
            case 7 -> new BeginMove(in.text(), in.count());
            case 8 -> new EndMove(in.text(), in.number());
            case 9 -> new Register(Contact.read(in), in.text(), in.text(), in.list(DeviceRecord::read), in.count());
            case 10 -> new ChangeNode(in.id(), Values.readState(in), Values.readState(in));
            case 11 -> new AddShard(in.id());
            case 12 -> new DropShard(in.count(), in.flag());
            case 13 -> new WantVoters(in.count(), in.list(Decoder::id));
            case 14 -> new ReportVoters(in.count(), in.list(Decoder::id));
            case 15 -> new StartScrub(in.number());
            case 16 -> new AddExport(in.number(), Values.readTerms(in.text(), in));
            case 17 -> new RemoveExports(in.text(), in.number(), in.optional(Values::readSubnet));
            case 18 -> new BeginLease(LeaseRecord.read(in), in.list(Decoder::fixed));
            case 19 -> new EndReclaims(in.list(LeaseRecord.Name::read));
            case 20 -> new LapseLeases(in.list(LeaseRecord.Name::read));
            case 21 -> new EndLeases(in.list(LeaseRecord.Name::read));
            case 22 -> new ChangeAccessKey(in.text(), Values.readKeyTerms(in));
            case 23 -> new AddTenant(TenantRecord.read(in));
            case 24 -> new AddNamedKey(NamedKeyRecord.read(in));
            case 25 -> new SetOption(in.text(), in.number(), in.tag(), in.optional(Decoder::bytes));
            case 32 -> new BeginRestore(in.text(), in.number());
            case 33 -> new ReserveBucket(BucketRecord.read(in));
            case 34 -> {
                if (!(decodeInner(in.rest()) instanceof SetOption option)) {
                    throw new FormatException("The log holds the restore of an option that is none");
                }
                yield new RestoreOption(option);
            }
            case 35 -> {
                BucketRecord bucket = BucketRecord.read(in);
                yield new PublishBucket(bucket, in.list(from -> Values.readTerms(bucket.name(), from)));
            }
            case 36 -> new EndRestore();
            case 37 -> new RetireTenant(in.text());
            case 40 -> new ReplaceClusterKeys(ClusterRecord.read(in));
            case 41 -> new UnderTenantKey(in.text(), in.number(), decodeInner(in.bytes()));
            case 42 -> new BeginRotation(TenantRecord.read(in));
            case 43 -> new Rewrap(in.list(Rewrapping::read));
            case 44 -> new EndRotation(in.text(), in.number());
            case 45 -> new BeginDestruction(in.text());
            case 46 -> new DecideDestruction(in.text(), in.number(), in.flag());
            case 47 -> new DropKeys(in.text(), in.number(), in.list(Decoder::text), in.list(Decoder::text));
            case 48 -> new EndDestruction(in.text(), in.number(), in.flag());
            default -> throw new FormatException(
                    "The log holds control command " + tag + ", which this build does not know: run a newer Skerry");
        };
    }

    /** A command within another, which can hold no third. */
    private static ControlCommand decodeInner(byte[] command) {
        int tag = new Decoder(command).tag();
        if (tag == 34 || tag == 41) {
            throw new FormatException("The log holds control command " + tag + " within another");
        }
        return decode(command);
    }
}
