package io.skerry.server.control;

import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import io.skerry.server.codec.FormatException;

/** A change to the control state. A tag's meaning never changes: new behaviour takes a new tag. */
public sealed interface ControlCommand {
    /** Founds the cluster with its first tenant and its root key. */
    record Found(ClusterRecord cluster, TenantRecord tenant, AccessKeyRecord rootKey) implements ControlCommand {}

    record AddAccessKey(AccessKeyRecord key) implements ControlCommand {}

    record RemoveAccessKey(String accessKey) implements ControlCommand {}

    /** Claims a name, and returns the id that replaces the record's. */
    record AddBucket(BucketRecord bucket) implements ControlCommand {}

    /** Frees a name, if the bucket with that id still has it. */
    record RemoveBucket(String name, long id) implements ControlCommand {}

    default byte[] encode() {
        Encoder out = new Encoder();
        switch (this) {
            case Found(var cluster, var tenant, var rootKey) -> out.tag(1).with(cluster, ClusterRecord::write)
                    .with(tenant, TenantRecord::write).with(rootKey, AccessKeyRecord::write);
            case AddAccessKey(var key) -> key.write(out.tag(2));
            case RemoveAccessKey(var accessKey) -> out.tag(3).text(accessKey);
            case AddBucket(var bucket) -> bucket.write(out.tag(4));
            case RemoveBucket(var name, var id) -> out.tag(5).text(name).number(id);
        }
        return out.toBytes();
    }

    static ControlCommand decode(byte[] command) {
        Decoder in = new Decoder(command);
        int tag = in.tag();
        return switch (tag) {
            case 1 -> new Found(ClusterRecord.read(in), TenantRecord.read(in), AccessKeyRecord.read(in));
            case 2 -> new AddAccessKey(AccessKeyRecord.read(in));
            case 3 -> new RemoveAccessKey(in.text());
            case 4 -> new AddBucket(BucketRecord.read(in));
            case 5 -> new RemoveBucket(in.text(), in.number());
            default -> throw new FormatException(
                    "The log holds control command " + tag + ", which this build does not know: run a newer Skerry");
        };
    }
}
