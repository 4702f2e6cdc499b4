package io.skerry.server.control;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.api.file.FileLimits;
import io.skerry.api.internal.FairShares;
import io.skerry.server.codec.Id;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * The commands about clients' leases. A lease never changes its holder: taking it over replaces it with one of another
 * id. So a command that names a lease acts only if nobody has taken it over since its sender looked.
 */
final class Leases {
    private final ControlEdit edit;

    Leases(ControlEdit edit) {
        this.edit = edit;
    }

    void begin(LeaseRecord lease, List<Long> presented) {
        if (edit.view.lease(lease.name()) != null) {
            return;
        }
        long before = edit.view.tally(Tally.LEASES);
        List<Long> inherited = new ArrayList<>();
        for (LeaseRecord earlier : edit.view.leasesOf(lease.name().client())) {
            boolean here = earlier.holder().node().equals(lease.holder().node());
            if (here && earlier.holder().boot() > lease.holder().boot()) {
                throw new StoreException(Refusal.UNAVAILABLE, "This node has been started again since");
            }
            boolean takenOver = earlier.incarnation() == lease.incarnation() && (here
                    || presented.contains(earlier.id()) || earlier.inherited().stream().anyMatch(presented::contains));
            if (takenOver) {
                inherited.add(earlier.id());
                inherited.addAll(earlier.inherited());
            }
            if (takenOver || here) {
                end(earlier.name());
            }
        }
        if (edit.add(Tally.LEASES, 1) > before && !hasRoomFor(lease.name().client(), before)) {
            throw new StoreException(Refusal.BUSY, "The cluster has its limit of " + FileLimits.LEASES
                    + " clients with leases, or this tenant has its share of them");
        }
        save(lease.withInherited(inherited.stream().limit(FileLimits.INHERITED_LEASES).toList()));
    }

    void endReclaim(LeaseRecord.Name name) {
        change(name, lease -> lease.withInherited(List.of()));
    }

    void lapse(LeaseRecord.Name name) {
        change(name, LeaseRecord::asLapsed);
    }

    void end(LeaseRecord.Name name) {
        if (edit.view.lease(name) != null) {
            edit.delete(ControlKeys.lease(name));
            edit.add(Tally.LEASES, -1);
        }
    }

    /** The account's leases are counted only once all leases together would be too many for it. */
    private boolean hasRoomFor(Id client, long used) {
        long free = FileLimits.LEASES - used;
        return FairShares.allowsMore(used, free) || FairShares.allowsMore(edit.view.leasesOfAccount(client), free);
    }

    private void change(LeaseRecord.Name name, UnaryOperator<LeaseRecord> change) {
        LeaseRecord lease = edit.view.lease(name);
        if (lease != null) {
            save(change.apply(lease));
        }
    }

    private void save(LeaseRecord lease) {
        edit.put(ControlKeys.lease(lease.name()), lease, LeaseRecord::write);
    }
}
