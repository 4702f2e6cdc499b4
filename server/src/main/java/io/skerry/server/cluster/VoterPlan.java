package io.skerry.server.cluster;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.skerry.api.NodeState;
import io.skerry.server.codec.Id;
import io.skerry.server.control.GroupRecord;
import io.skerry.server.control.NodeRecord;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Who should vote in each group and who should lead it. It changes as little as it can, and only towards distinct zones
 * and an even load, so planning again from its own result changes nothing in the end.
 */
public final class VoterPlan {
    private static final int SHARDS_PER_NODE = 2;
    private static final int MAX_SHARDS = 512;

    private final Topology topology;
    private final List<NodeRecord> active;
    private final Predicate<Id> isUp;
    private final Map<Id, Integer> votes = new HashMap<>();
    private final Map<Id, Integer> leads = new HashMap<>();
    private final Map<Integer, List<Id>> changes = new LinkedHashMap<>();
    private final int shards;

    public VoterPlan(Topology topology, List<GroupRecord> groups, Predicate<Id> isUp) {
        this.topology = topology;
        this.active = topology.nodes().stream().filter(node -> node.state() == NodeState.ACTIVE).toList();
        this.isUp = isUp;
        this.shards = groups.size() - 1;
        groups.forEach(group -> count(group, group.wanted(), 1));
        List<Id> first = groups.getFirst().wanted();
        for (GroupRecord group : groups) {
            if (group.founded()) {
                count(group, group.wanted(), -1);
                List<Id> wanted = withLeaderFirst(group, votersFor(group, first));
                count(group, wanted, 1);
                if (!wanted.equals(group.wanted())) {
                    changes.put(group.number(), wanted);
                }
                first = group.isShard() ? first : wanted;
            }
        }
    }

    /** The groups whose wanted voters should change, by number. */
    public Map<Integer, List<Id>> changes() {
        return changes;
    }

    /** The node that should found another shard, if there are too few. */
    public Optional<Id> founderOfNextShard() {
        if (active.size() < 3 || shards >= Math.min(MAX_SHARDS, SHARDS_PER_NODE * active.size())) {
            return Optional.empty();
        }
        return active.stream().map(NodeRecord::id).filter(isUp).min(Comparator.comparingInt(this::leadsOf));
    }

    private List<Id> votersFor(GroupRecord group, List<Id> controlVoters) {
        List<Id> voters = new ArrayList<>(group.wanted());
        voters.removeIf(id -> active.stream().noneMatch(node -> node.id().equals(id)));
        if (active.size() < 3) {
            // With a dead member's vote kept, the group is whole again when that node returns.
            return topology.members() >= 3 ? group.wanted() : loneVoter(group, controlVoters);
        }
        int size = active.size() >= 5 ? 5 : 3;
        while (voters.size() > size) {
            voters.remove(worstOf(voters));
        }
        while (voters.size() < size) {
            Id next = bestBeside(voters);
            if (next == null) {
                return group.wanted();
            }
            voters.add(next);
        }
        Id worst = worstOf(voters);
        List<Id> rest = voters.stream().filter(id -> !id.equals(worst)).toList();
        Id rival = bestBeside(rest);
        if (rival != null && isClearlyBetter(rival, worst, rest)) {
            voters.set(voters.indexOf(worst), rival);
        }
        return voters;
    }

    /** Two voters would need both nodes, so one node has every vote. */
    private List<Id> loneVoter(GroupRecord group, List<Id> controlVoters) {
        return active.stream().map(NodeRecord::id)
                .filter(id -> isUp.test(id) || List.of(id).equals(controlVoters))
                .min(Comparator.comparing((Id id) -> !controlVoters.contains(id)))
                .map(List::of).orElse(group.wanted());
    }

    private List<Id> withLeaderFirst(GroupRecord group, List<Id> voters) {
        Id lightest = voters.stream().filter(isUp).min(Comparator.comparingInt(this::leadsOf)).orElse(null);
        boolean keeps = voters.contains(group.wantedLeader())
                && (lightest == null || !group.isShard() || leadsOf(group.wantedLeader()) <= leadsOf(lightest));
        Id leader = keeps ? group.wantedLeader() : requireNonNullElse(lightest, voters.getFirst());
        return Stream.concat(Stream.of(leader), voters.stream().filter(id -> !id.equals(leader))).toList();
    }

    private @Nullable Id bestBeside(List<Id> voters) {
        return active.stream().map(NodeRecord::id).filter(id -> !voters.contains(id) && isUp.test(id))
                .min(byFitness(voters)).orElse(null);
    }

    private Id worstOf(List<Id> voters) {
        return Collections.max(voters,
                Comparator.comparing((Id id) -> !isUp.test(id)).thenComparing(byFitness(voters)));
    }

    private boolean isClearlyBetter(Id rival, Id holder, List<Id> rest) {
        int crowding = sharingZone(rival, rest) - sharingZone(holder, rest);
        return crowding < 0 || (crowding == 0 && votesOf(rival) < votesOf(holder));
    }

    private Comparator<Id> byFitness(List<Id> voters) {
        return Comparator.comparingInt((Id id) -> sharingZone(id, voters)).thenComparingInt(this::votesOf);
    }

    private int sharingZone(Id node, List<Id> voters) {
        return (int) voters.stream().filter(other -> !other.equals(node) && zoneOf(other).equals(zoneOf(node))).count();
    }

    private String zoneOf(Id node) {
        return requireNonNull(topology.node(node)).zone();
    }

    private int votesOf(Id node) {
        return votes.getOrDefault(node, 0);
    }

    private int leadsOf(Id node) {
        return leads.getOrDefault(node, 0);
    }

    /** The control group carries no clients' writes, so leading it does not count. */
    private void count(GroupRecord group, List<Id> voters, int amount) {
        voters.forEach(id -> votes.merge(id, amount, Integer::sum));
        if (group.isShard()) {
            leads.merge(voters.getFirst(), amount, Integer::sum);
        }
    }
}
