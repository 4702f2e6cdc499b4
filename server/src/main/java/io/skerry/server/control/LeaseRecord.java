package io.skerry.server.control;

import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import io.skerry.server.codec.Id;
import java.time.Duration;
import java.util.List;

/**
 * A client's lease. It stands for as long as its holder runs, so no renewal is ever written.
 *
 * @param inherited the leases that it took over and is still reclaiming, the latest first
 * @param lapsed whether it is about to be removed, so that its holder must honour it no longer
 */
public record LeaseRecord(Name name, long incarnation, Holder holder, Duration term, List<Long> inherited,
        boolean lapsed) {
    private static final int FORMAT = 1;

    /** A lease's id, under a digest of its client's name, which may be long. */
    public record Name(Id client, long id) {
        /** Clients whose digests start with this many equal bytes have one share of the leases together. */
        public static final int ACCOUNT_BYTES = 4;

        void write(Encoder out) {
            out.id(client).fixed(id);
        }

        static Name read(Decoder in) {
            return new Name(in.id(), in.fixed());
        }
    }

    /** One life of a node. */
    public record Holder(Id node, long boot) {}

    public long id() {
        return name.id();
    }

    public boolean isReclaiming() {
        return !inherited.isEmpty();
    }

    /** How long it outlives its holder: its term, and a grace period of one and a half terms. */
    public Duration afterlife() {
        return term.multipliedBy(5).dividedBy(2);
    }

    LeaseRecord withInherited(List<Long> value) {
        return new LeaseRecord(name, incarnation, holder, term, value, lapsed);
    }

    LeaseRecord asLapsed() {
        return new LeaseRecord(name, incarnation, holder, term, inherited, true);
    }

    void write(Encoder out) {
        out.tag(FORMAT).with(name, Name::write).fixed(incarnation).id(holder.node()).number(holder.boot())
                .number(term.toMillis()).with(inherited, Values::writeLeaseIds).flag(lapsed);
    }

    static LeaseRecord read(Decoder in) {
        in.version("lease row", FORMAT);
        return new LeaseRecord(Name.read(in), in.fixed(), new Holder(in.id(), in.number()),
                Duration.ofMillis(in.number()), in.list(Decoder::fixed), in.flag());
    }
}
