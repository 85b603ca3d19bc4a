package dev.dbops.engine.mysql;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Obstacle;
import dev.dbops.cluster.Pending;
import dev.dbops.cluster.Survivors;
import dev.dbops.cluster.Survivors.Survivor;
import dev.dbops.component.ComponentState;
import dev.dbops.engine.mysql.GroupSurvey.StartupScripts;
import dev.dbops.engine.mysql.Server.Grouped;
import dev.dbops.failover.FreshCopy;
import dev.dbops.kubernetes.Pods;
import dev.dbops.spi.Failover;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Replaces a group that has no majority: the survivors leave it, and the candidate bootstraps a new one. Unlike group_replication_force_members,
 * this also works once the survivors have left the group or restarted, and it decides which of them is primary.
 */
record GroupFailover(Client client, Function<ComponentState, Group> groups) implements Failover {
    private static final String LEAVE =
            "SET @go = GET_LOCK('dbops-start', 0);" + Client.UNLESS_GO + "STOP GROUP_REPLICATION;";

    @Override
    public Survivors survivors(ComponentState state, Component seen) {
        Group group = groups.apply(state);
        String seeds = group.members().stream()
                .findFirst()
                .flatMap(member -> state.pod(member.pod()))
                .map(pod -> client.run(state, pod, "SELECT @@group_replication_group_seeds;")
                        .required()
                        .output())
                .orElse("");
        Predicate<String> isPod = host -> state.pods().stream().anyMatch(pod -> Pods.hasAddress(pod, host))
                || seen.memberNames().stream().anyMatch(pod -> (host + ".").startsWith(pod + "."));
        return survivors(group, seeds, isPod);
    }

    static Survivors survivors(Group group, String seeds, Predicate<String> isPod) {
        List<Grouped> members = group.members().stream()
                .sorted(Comparator.comparingLong(
                                (Grouped member) -> -ofGroup(member).count())
                        .thenComparingLong(member -> member.transactions().count()) // the fewest errant transactions
                        .thenComparingInt(Grouped::release)
                        .thenComparing(Grouped::pod))
                .toList();
        String quorum = members.stream()
                .filter(Grouped::inGroup)
                .findFirst()
                .map(member -> member.status().groupMembers())
                .map(peers -> peers.stream()
                                .filter(peer -> peer.state() != Status.State.UNREACHABLE)
                                .count() + " of " + peers.size()
                        + " members of the group can be reached, and a majority is " + (peers.size() / 2 + 1))
                .orElse("no member is in a group");
        List<String> noServer = group.all(Server.Unresponsive.class)
                .filter(server -> server.why().equals(Client.NOT_RUNNING))
                .map(Server::pod)
                .toList();
        Optional<String> unproven = Stream.of(seeds.split(","))
                .map(seed -> seed.strip().replaceFirst(":\\d+$", ""))
                .filter(host -> !host.isEmpty() && !isPod.test(host))
                .map(host -> "the group's seed " + host + " is not one of these pods, and was not asked")
                .findFirst()
                .or(() -> members.stream()
                        .filter(member -> ofGroup(member).isEmpty())
                        .map(member -> member.pod() + " has lost whatever data it had")
                        .findFirst());
        return new Survivors(
                members.stream().map(member -> survivor(member, members)).toList(),
                noServer,
                quorum,
                obstacle(group, isPod).orElse(null),
                unproven.orElse(null),
                List.of());
    }

    private static Survivor survivor(Grouped member, List<Grouped> all) {
        Map<String, String> lacks = new TreeMap<>();
        for (Grouped other : all) {
            GtidSet missing = other.transactions().without(member.transactions());
            if (!missing.isEmpty()) {
                lacks.put(other.pod(), missing.describe());
            }
        }
        String ineligible = ofGroup(member).isEmpty()
                ? "has none of the group's transactions"
                : member.status()
                        .writeBlockingSetting()
                        .map(setting -> "has " + setting + " on, and would take no writes")
                        .orElse(null);
        return new Survivor(member.pod(), member.transactions().describe(), null, ineligible, lacks, List.of());
    }

    private static Optional<String> obstacle(Group group, Predicate<String> isPod) {
        for (Grouped member : group.members()) {
            if (member.status().state() == Status.State.ONLINE
                    && member.status().hasMajority()) {
                return Optional.of(
                        member.pod()
                                + " reaches a majority of its group, which has a primary or will elect one; try again in a minute");
            }
            for (Status.GroupMember peer : member.status().groupMembers()) {
                if (group.memberWithUuid(peer.uuid()).isEmpty() && !isPod.test(peer.host())) {
                    return Optional.of(
                            "its member " + peer.host() + " is not one of these pods, so dbops cannot fence it");
                }
            }
        }
        return group.whyUnsupported().map(why -> "it " + why);
    }

    @Override
    public Optional<Pending> promote(ComponentState state, Pod pod, List<String> followers) {
        Group group = groups.apply(state);
        Bootstrap bootstrap = new Bootstrap(state, client);
        Grouped candidate = group.member(Pods.name(pod))
                .orElseThrow(() -> new IllegalStateException(Pods.name(pod) + " has stopped answering"));
        if (candidate.status().isPrimary()) {
            bootstrap.forget();
            return Optional.empty();
        } else if (candidate.inGroup() && candidate.status().groupMembers().size() == 1) {
            return Pending.of(candidate.pod() + " is applying the transactions that it had received");
        }
        List<Grouped> staying = group.members().stream()
                .filter(member -> member.status().state() != Status.State.OFFLINE)
                .toList();
        staying.forEach(
                member -> client.runInBackground(state, state.pod(member.pod()).orElseThrow(), Client.piped(LEAVE)));
        if (!staying.isEmpty()) {
            return Pending.of(staying.get(0).pod() + " is leaving the old group");
        } else if (group.unresponsive().isPresent()) {
            return Pending.of(
                    group.unresponsive().get().pod() + " does not respond, and may still be in the old group");
        }
        bootstrap.startOn(candidate);
        return Pending.of("the group is being bootstrapped on " + candidate.pod());
    }

    @Override
    public Optional<Pending> follow(ComponentState state, Pod primary, Member member) {
        if (groups.apply(state)
                .member(member.name())
                .filter(found -> found.status().state() == Status.State.OFFLINE)
                .isPresent()) {
            client.joinGroup(state, state.pod(member.name()).orElseThrow());
        }
        return Failover.super.follow(state, primary, member);
    }

    @Override
    public Optional<Obstacle> rejoinObstacle(ComponentState state, Pod primary, boolean diverged) {
        if (StartupScripts.bootstrapsUnconditionally(StartupScripts.text(state, false))) {
            return Obstacle.of(
                    "its settings or startup scripts may bootstrap a second group; take that out of them first");
        }
        String plugin = "SELECT PLUGIN_STATUS FROM information_schema.PLUGINS WHERE PLUGIN_NAME = 'clone';";
        return diverged
                        && !client.run(state, primary, plugin)
                                .required()
                                .output()
                                .contains("ACTIVE")
                ? Obstacle.of("it needs a fresh copy of the data, and " + Pods.name(primary)
                        + " has not loaded the clone plugin; load mysql_clone.so on every member")
                : Optional.empty();
    }

    /** The new group gives its own transactions the GTIDs of the lost ones, so a member that has those looks merely behind. */
    @Override
    public FreshCopy freshCopy() {
        return FreshCopy.ALWAYS;
    }

    private static GtidSet ofGroup(Grouped member) {
        return member.transactions().from(member.status().group().toLowerCase(Locale.ROOT));
    }
}
