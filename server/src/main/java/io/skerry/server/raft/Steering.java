package io.skerry.server.raft;

import io.skerry.api.Refusal;
import io.skerry.api.StoreException;
import io.skerry.server.codec.Id;
import java.io.IOException;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.ratis.protocol.ClientId;
import org.apache.ratis.protocol.RaftClientReply;
import org.apache.ratis.protocol.SetConfigurationRequest;
import org.apache.ratis.protocol.TransferLeadershipRequest;
import org.apache.ratis.server.RaftServer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A leader's changes to its group: one voter more, one fewer, or another leader. */
final class Steering {
    private static final Logger LOG = LoggerFactory.getLogger(Steering.class);

    /** The group takes no write while its leader waits for a successor. */
    private static final Duration HAND_OVER_PATIENCE = Duration.ofSeconds(1);
    private static final Duration CHANGE_PATIENCE = Duration.ofSeconds(60);

    private final Site site;
    private final Replica replica;
    private final ReentrantLock stepping = new ReentrantLock();
    private volatile @Nullable Id admitting;

    Steering(Site site, Replica replica) {
        this.site = site;
        this.replica = replica;
    }

    Leadership leadership() {
        List<Id> voters = Stream.concat(replica.members().all().stream(), replica.applier().members().all().stream())
                .distinct().toList();
        Set<Id> current = nodesWhose(Feed::isCurrent);
        current.retainAll(voters);
        return new Leadership(voters, Set.copyOf(current));
    }

    /** Whether a node is a voter, or may be about to become one. */
    boolean involves(Id node) {
        // In the order in which a newcomer passes through them.
        return node.equals(admitting) || replica.feeds().stream().anyMatch(feed -> feed.node().equals(node))
                || replica.members().includes(node) || replica.applier().members().includes(node);
    }

    boolean step(List<Id> wanted, boolean mayHandOver) {
        if (!stepping.tryLock()) {
            return false;
        }
        try {
            Members members = replica.members();
            if (!replica.leads() || !isSettled(members)) {
                return false;
            }
            List<Id> voters = members.voters();
            return removeOne(voters, nodesWhose(Feed::isLost)::contains) || addOne(voters, wanted)
            // Only once its successor is in, or a node that does not answer would cost the group a spare.
                    || (voters.size() > wanted.size() && removeOne(voters, voter -> !wanted.contains(voter)))
                    || (wanted.contains(site.self())
                            ? mayHandOver && handOver(wanted.subList(0, 1))
                            : handOver(wanted));
        } finally {
            stepping.unlock();
        }
    }

    /** Removes a voter that has asked for it, if the rest can do without, and this replica can rebuild it. */
    void release(Id voter) {
        if (stepping.tryLock()) {
            try {
                Members members = replica.members();
                if (replica.leads() && isSettled(members) && isSoundEnoughToRelease(voter)) {
                    removeOne(members.voters(), voter::equals);
                }
            } finally {
                stepping.unlock();
            }
        }
    }

    /** Hands the lead to the first of these that is current and willing, if there is one. */
    boolean handOver(List<Id> successors) {
        Set<Id> current = leadership().current();
        List<Id> able = successors.stream().filter(node -> !node.equals(site.self()) && current.contains(node))
                .toList();
        Optional<Id> successor = firstThatAnswers(able, Steering::isWilling);
        if (successor.isEmpty() || !isSettled(replica.members())) {
            return false;
        }
        RaftServer.Division division = replica.division();
        await("hand its lead to node " + successor.get(),
                () -> division.getRaftServer()
                        .transferLeadershipAsync(new TransferLeadershipRequest(ClientId.randomId(), division.getId(),
                                division.getMemberId().getGroupId(), 0, Members.peerOf(successor.get()).getId(),
                                HAND_OVER_PATIENCE.toMillis())));
        return true;
    }

    /** Whether no follower would take the lead, as when all nodes stop at once. */
    boolean isRefusedByAll() {
        return firstThatAnswers(replica.feeds().stream().map(Feed::node).toList(), Steering::isWilling).isEmpty();
    }

    private static boolean isWilling(Optional<Standing> standing) {
        return standing.filter(Standing::willing).isPresent();
    }

    /** No node accepts a damaged checkpoint, so the last other copy is given up only once this one has been read. */
    private boolean isSoundEnoughToRelease(Id voter) {
        if (!replica.isDamaged() && replica.feeds().size() == 1 && nodesWhose(Feed::isCurrent).contains(voter)) {
            replica.verify();
        }
        return !replica.isDamaged();
    }

    private boolean isSettled(Members members) {
        return members.former().isEmpty() && replica.appliedIndex() >= members.index()
                && replica.feeds().size() == members.voters().size() - 1;
    }

    private boolean addOne(List<Id> voters, List<Id> wanted) {
        Optional<Id> found = firstThatAnswers(wanted.stream().filter(node -> !voters.contains(node)).toList(),
                _ -> true);
        if (found.isEmpty()) {
            return false;
        }
        Id newcomer = found.get();
        admitting = newcomer;
        try (CheckpointSender sender = new CheckpointSender(site, replica, newcomer)) {
            sender.send();
            change("add node " + newcomer, voters, Stream.concat(voters.stream(), Stream.of(newcomer)).toList());
            return true;
        } finally {
            admitting = null;
        }
    }

    /** The silent go first. */
    private boolean removeOne(List<Id> voters, Predicate<Id> unwanted) {
        Set<Id> live = nodesWhose(Feed::isLive);
        Set<Id> current = nodesWhose(Feed::isCurrent);
        for (Id voter : voters.stream().sorted(Comparator.comparing(live::contains)).toList()) {
            List<Id> rest = voters.stream().filter(other -> !other.equals(voter)).toList();
            if (!voter.equals(site.self()) && unwanted.test(voter) && Members.isMajority(current, rest)
                    && Members.isMajority(current, voters)) {
                change("remove node " + voter, voters, rest);
                return true;
            }
        }
        return false;
    }

    private void change(String what, List<Id> from, List<Id> to) {
        RaftServer.Division division = replica.division();
        SetConfigurationRequest.Arguments arguments = SetConfigurationRequest.Arguments.newBuilder()
                .setMode(SetConfigurationRequest.Mode.COMPARE_AND_SET)
                .setServersInCurrentConf(from.stream().map(Members::peerOf).toList())
                .setServersInNewConf(to.stream().map(Members::peerOf).toList()).build();
        await(what, () -> division.getRaftServer().setConfigurationAsync(new SetConfigurationRequest(
                ClientId.randomId(), division.getId(), division.getMemberId().getGroupId(), 0, arguments)));
        replica.applier().awaitApplied(replica.members().index());
        LOG.info("Metadata group {} now has the voters {}", replica.number(), to);
    }

    private void await(String what, Voter.Step<CompletableFuture<RaftClientReply>> request) {
        Throwable failure;
        try {
            CompletableFuture<RaftClientReply> reply = request.run();
            failure = Calls.ends(reply, CHANGE_PATIENCE.toNanos())
                    ? reply.join().getException()
                    : new IOException("it took more than " + CHANGE_PATIENCE.toSeconds() + " s");
        } catch (IOException | RuntimeException e) {
            failure = e;
        }
        if (failure != null) {
            throw new StoreException(Refusal.UNAVAILABLE,
                    "Metadata group " + replica.number() + " could not " + what + ": " + Failures.rootCause(failure),
                    failure);
        }
    }

    /** Asks all at once, so that those that are down cost one deadline between them. */
    private Optional<Id> firstThatAnswers(List<Id> nodes, Predicate<Optional<Standing>> suits) {
        List<CompletableFuture<Boolean>> answers = nodes.stream()
                .map(node -> Standing.ask(site.peers(), node, replica.number())
                        .handle((standing, failure) -> failure == null && suits.test(standing)))
                .toList();
        return IntStream.range(0, nodes.size()).filter(i -> answers.get(i).join()).mapToObj(nodes::get).findFirst();
    }

    /** With this node among them. */
    private Set<Id> nodesWhose(Predicate<Feed> test) {
        Set<Id> nodes = new HashSet<>(Set.of(site.self()));
        replica.feeds().stream().filter(test).forEach(feed -> nodes.add(feed.node()));
        return nodes;
    }
}
