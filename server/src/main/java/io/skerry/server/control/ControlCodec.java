package io.skerry.server.control;

import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import io.skerry.server.codec.FormatException;
import io.skerry.server.control.ControlCommand.AddAccessKey;
import io.skerry.server.control.ControlCommand.AddBucket;
import io.skerry.server.control.ControlCommand.AddExport;
import io.skerry.server.control.ControlCommand.AddNamedKey;
import io.skerry.server.control.ControlCommand.AddShard;
import io.skerry.server.control.ControlCommand.AddTenant;
import io.skerry.server.control.ControlCommand.BeginDestruction;
import io.skerry.server.control.ControlCommand.BeginLease;
import io.skerry.server.control.ControlCommand.BeginMove;
import io.skerry.server.control.ControlCommand.BeginRestore;
import io.skerry.server.control.ControlCommand.BeginRotation;
import io.skerry.server.control.ControlCommand.ChangeAccessKey;
import io.skerry.server.control.ControlCommand.ChangeBucket;
import io.skerry.server.control.ControlCommand.ChangeNode;
import io.skerry.server.control.ControlCommand.DecideDestruction;
import io.skerry.server.control.ControlCommand.DropKeys;
import io.skerry.server.control.ControlCommand.DropShard;
import io.skerry.server.control.ControlCommand.EndDestruction;
import io.skerry.server.control.ControlCommand.EndLeases;
import io.skerry.server.control.ControlCommand.EndMove;
import io.skerry.server.control.ControlCommand.EndReclaims;
import io.skerry.server.control.ControlCommand.EndRestore;
import io.skerry.server.control.ControlCommand.EndRotation;
import io.skerry.server.control.ControlCommand.Found;
import io.skerry.server.control.ControlCommand.LapseLeases;
import io.skerry.server.control.ControlCommand.PublishBucket;
import io.skerry.server.control.ControlCommand.Register;
import io.skerry.server.control.ControlCommand.RemoveAccessKey;
import io.skerry.server.control.ControlCommand.RemoveBucket;
import io.skerry.server.control.ControlCommand.RemoveExports;
import io.skerry.server.control.ControlCommand.ReplaceClusterKeys;
import io.skerry.server.control.ControlCommand.ReportVoters;
import io.skerry.server.control.ControlCommand.ReserveBucket;
import io.skerry.server.control.ControlCommand.RestoreOption;
import io.skerry.server.control.ControlCommand.RetireTenant;
import io.skerry.server.control.ControlCommand.Rewrap;
import io.skerry.server.control.ControlCommand.SetOption;
import io.skerry.server.control.ControlCommand.StartScrub;
import io.skerry.server.control.ControlCommand.UnderTenantKey;
import io.skerry.server.control.ControlCommand.WantVoters;
import io.skerry.server.fabric.Contact;

/** The form of control commands in the log. A tag's meaning never changes: new behaviour takes a new tag. */
final class ControlCodec {
    private ControlCodec() {}

    static byte[] encode(ControlCommand command) {
        Encoder out = new Encoder();
        return (switch (command) {
            case Found(var cluster, var tenant, var rootKey, var founder) -> out.tag(1)
                    .with(cluster, ClusterRecord::write).with(tenant, TenantRecord::write)
                    .with(rootKey, AccessKeyRecord::write).id(founder);
            case AddAccessKey(var key) -> out.tag(2).with(key, AccessKeyRecord::write);
            case RemoveAccessKey(var accessKey) -> out.tag(3).text(accessKey);
            case AddBucket(var bucket) -> out.tag(4).with(bucket, BucketRecord::write);
            case RemoveBucket(var name, var id) -> out.tag(5).text(name).number(id);
            case ChangeBucket(var name, var protection, var deviceClass) -> out.tag(6).text(name)
                    .optional(protection, Values::writeProtection)
                    .optional(deviceClass, (value, to) -> to.named(value));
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
            case BeginRestore(var backup, var lastBucket) -> out.tag(32).text(backup).number(lastBucket);
            case ReserveBucket(var bucket) -> out.tag(33).with(bucket, BucketRecord::write);
            case RestoreOption(var option) -> out.tag(34).raw(option.encode());
            case PublishBucket(var bucket, var exports) -> out.tag(35).with(bucket, BucketRecord::write)
                    .list(exports, Values::writeTerms);
            case EndRestore() -> out.tag(36);
            case RetireTenant(var name) -> out.tag(37).text(name);
            case ReplaceClusterKeys(var cluster) -> out.tag(40).with(cluster, ClusterRecord::write);
            case UnderTenantKey(var tenant, var keyId, var inner) -> out.tag(41).text(tenant).number(keyId)
                    .bytes(inner.encode());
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
