package io.skerry.server.control;

import io.skerry.api.DeviceClass;
import io.skerry.api.NodeState;
import io.skerry.api.Protection;
import io.skerry.api.StoreException;
import io.skerry.api.access.KeyTerms;
import io.skerry.api.file.Export;
import io.skerry.api.file.Subnet;
import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import io.skerry.server.codec.FormatException;
import java.util.List;

/** Writes and reads the API's value types. */
final class Values {
    private Values() {}

    static void writeProtection(Protection protection, Encoder out) {
        out.number(protection.dataPieces()).number(protection.sparePieces());
    }

    static Protection readProtection(Decoder in) {
        try {
            return new Protection(in.count(), in.count());
        } catch (StoreException e) {
            throw FormatException.impossible(e);
        }
    }

    static DeviceClass readClass(Decoder in) {
        return in.named(DeviceClass.class);
    }

    static NodeState readState(Decoder in) {
        return in.named(NodeState.class);
    }

    /** All of an export but its bucket. */
    static void writeTerms(Export export, Encoder out) {
        out.with(export.network(), Values::writeSubnet).flag(export.readOnly()).flag(export.rootSquash())
                .flag(export.anyPort());
    }

    static Export readTerms(String bucket, Decoder in) {
        return new Export(bucket, readSubnet(in), in.flag(), in.flag(), in.flag());
    }

    static void writeSubnet(Subnet network, Encoder out) {
        out.bytes(network.address().getAddress()).number(network.prefixBits());
    }

    static Subnet readSubnet(Decoder in) {
        try {
            return Subnet.of(in.bytes(), in.count());
        } catch (IllegalArgumentException e) {
            throw FormatException.impossible(e);
        }
    }

    static void writeLeaseIds(List<Long> ids, Encoder out) {
        out.list(ids, (id, to) -> to.fixed(id));
    }

    static void writeKeyTerms(KeyTerms terms, Encoder out) {
        out.flag(terms.disabled())
                .optional(terms.expires(), (time, to) -> to.time(time))
                .optionalText(terms.policy());
    }

    static KeyTerms readKeyTerms(Decoder in) {
        return new KeyTerms(in.flag(), in.optional(Decoder::time),
                in.optional(Decoder::text));
    }
}
