package io.skerry.server.control;

import io.skerry.server.codec.Decoder;
import io.skerry.server.codec.Encoder;
import io.skerry.server.codec.Id;
import java.util.List;
import java.util.Set;

/**
 * The control group or a shard.
 *
 * @param founded false until its first voter has made it. Only then may that node make it, and nothing else use it.
 * @param wanted who should vote, the one that should lead first. The group's leader steers towards this.
 * @param voters who does, as its leader last reported
 */
public record GroupRecord(int number, boolean founded, List<Id> wanted, List<Id> voters) {
    public static final int CONTROL = 0;

    private static final int FORMAT = 1;

    public boolean isShard() {
        return number != CONTROL;
    }

    public Id wantedLeader() {
        return wanted.getFirst();
    }

    public boolean hasWantedVoters() {
        return founded && Set.copyOf(wanted).equals(Set.copyOf(voters));
    }

    public boolean involves(Id node) {
        return wanted.contains(node) || voters.contains(node);
    }

    void write(Encoder out) {
        out.tag(FORMAT).number(number).flag(founded).ids(wanted).ids(voters);
    }

    static GroupRecord read(Decoder in) {
        in.version("group row", FORMAT);
        return new GroupRecord(in.count(), in.flag(), in.list(Decoder::id), in.list(Decoder::id));
    }
}
