package io.skerry.server.control;

import static io.skerry.server.control.ControlEdit.require;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.codec.Id;
import java.util.List;

/** The commands about which groups there are, and who votes in them. */
final class Groups {
    private final ControlEdit edit;

    Groups(ControlEdit edit) {
        this.edit = edit;
    }

    void found(Id founder) {
        save(new GroupRecord(GroupRecord.CONTROL, true, List.of(founder), List.of(founder)));
        addShard(founder);
    }

    void addShard(Id firstVoter) {
        save(new GroupRecord((int) edit.add(Tally.LAST_SHARD, 1), false, List.of(firstVoter), List.of()));
    }

    void dropShard(int number, boolean founded) {
        if (existing(number).founded() == founded
                && edit.view.buckets().stream().noneMatch(bucket -> bucket.home().involves(number))) {
            edit.delete(ControlKeys.group(number));
        }
    }

    void want(int number, List<Id> wanted) {
        GroupRecord group = existing(number);
        // Or a second node would found it too.
        require(group.founded(), "Shard " + number + " has not been founded");
        require(!wanted.isEmpty(), "A group needs a voter");
        save(new GroupRecord(number, true, wanted, group.voters()));
    }

    void report(int number, List<Id> voters) {
        save(new GroupRecord(number, true, existing(number).wanted(), voters));
    }

    private GroupRecord existing(int number) {
        GroupRecord group = edit.view.group(number);
        if (group == null) {
            throw new StoreException(Refusal.INVALID_REQUEST, "There is no shard " + number);
        }
        return group;
    }

    private void save(GroupRecord group) {
        edit.put(ControlKeys.group(group.number()), group, GroupRecord::write);
    }
}
