package dev.dbops.engine.mysql;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Disruption;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Obstacle;
import dev.dbops.cluster.Pending;
import dev.dbops.cluster.Role;
import dev.dbops.cluster.Survey;
import dev.dbops.cluster.Topology;
import dev.dbops.component.ComponentState;
import dev.dbops.configuration.PodExec;
import dev.dbops.engine.ContainerEngineKind;
import dev.dbops.engine.FixedRoles;
import dev.dbops.engine.KnownDatabase;
import dev.dbops.engine.RoleBlind;
import dev.dbops.engine.SnapshotCache;
import dev.dbops.engine.mysql.Server.Grouped;
import dev.dbops.engine.mysql.Server.Other;
import dev.dbops.spi.Copyable;
import dev.dbops.spi.DataCheck;
import dev.dbops.spi.DatabaseState;
import dev.dbops.spi.Engine;
import dev.dbops.spi.EngineKind;
import dev.dbops.spi.Failover;
import dev.dbops.spi.ImageCheck;
import dev.dbops.spi.MemberState;
import dev.dbops.spi.Promoter;
import dev.dbops.spi.Rebuilder;
import dev.dbops.spi.RestartHooks;
import dev.dbops.spi.Scaler;
import dev.dbops.spi.SettingsDriver;
import dev.dbops.spi.UnmanagedServer;
import dev.dbops.steps.Handover;
import dev.dbops.time.Durations;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * The engine for MySQL and MariaDB. It operates single-primary Group Replication itself, and hands standalone servers and classic replication
 * to {@link FixedRoles}. For Galera and multi-primary groups, it checks the data but does not know roles.
 */
public final class MySql implements Engine, Promoter, Scaler, RestartHooks {
    private static final String NAME = "mysql";

    public static final EngineKind KIND = new ContainerEngineKind(
            NAME, MySql::new, List.of(KnownDatabase.MYSQL::isStartedBy, KnownDatabase.MYSQL::isImageOf));

    private static final int MOST_MEMBERS = 9;

    private final Container container;
    private final RoleBlind fallback;
    private final Client client;
    private final SnapshotCache<Group> groups;
    private final MySqlData data;
    private final FixedRoles plain;

    MySql(Container container, RoleBlind fallback) {
        this.container = container;
        this.client = new Client(container.getName());
        this.groups = newCache(client);
        this.data = new MySqlData(client, groups::of);
        this.fallback = fallback.askedThrough(data);
        this.plain = new FixedRoles(
                NAME, KnownDatabase.MYSQL, this.fallback, new PlainMySql(container, client, groups::any));
    }

    /** Returns MySQL's read-only checks, for a workload that is annotated with dbops.dev/engine=none. */
    public static UnmanagedServer unmanaged(String container) {
        Client client = new Client(container);
        return new MySqlData(client, newCache(client)::of);
    }

    private static SnapshotCache<Group> newCache(Client client) {
        return new SnapshotCache<>(
                state -> new Group(Server.askAll(state, client), state.expected(), state.outdated()));
    }

    @Override
    public Identity identity() {
        return new Identity(NAME, Topology.QUORUM, container.getName());
    }

    @Override
    public boolean mayFallBack() {
        return true;
    }

    @Override
    public DatabaseState observe(ComponentState state) {
        if (isPlain(state, groups.of(state))) {
            return plain.observe(state);
        }
        Group group = groups.of(state);
        return group.whyUnsupported()
                .map(new NonGroupServers(state, fallback, group)::state)
                .orElseGet(group::state);
    }

    /** Whether the servers are outside any group. If none answers, that is assumed of a single server, and of a workload of replicas. */
    private boolean isPlain(ComponentState state, Group group) {
        List<Server> answering = group.answering();
        boolean outside =
                answering.stream().allMatch(server -> server instanceof Other other && !other.kind().clustered);
        boolean likely = !answering.isEmpty()
                || (!needsBootstrap(state) && (state.replicas() == 1 || plain.isDeployedAsReplicas(state)));
        return outside && likely && FixedRoles.canRun(state.resource());
    }

    @Override
    public Survey survey(ComponentState state, Component seen) {
        Group group = groups.of(state);
        Survey survey = seen.hasFixedRoles()
                ? plain.survey(state, seen)
                : group.whyUnsupported().isPresent()
                        ? new NonGroupServers(state, fallback, group).survey(seen)
                        : new GroupSurvey(state, container, client, group).survey();
        return survey.plusMemberHazards(new NextStart(state, container).hazards(group));
    }

    @Override
    public Optional<DataCheck> dataCheck() {
        return plain.dataCheck();
    }

    @Override
    public Optional<ImageCheck> imageCheck() {
        return data.imageCheck();
    }

    @Override
    public Optional<Pending> whyNotDown(ComponentState state, Component seen, List<String> going) {
        return seen.database().topology() == Topology.QUORUM
                ? Disruption.whyNotDownInQuorum(seen, going)
                : Disruption.whyNotDown(seen, going);
    }

    @Override
    public void handOver(ComponentState state, Handover handover, String key, Duration limit) {
        Pod primary = state.requirePod(handover.from());
        // Wait for any running DDL, however recent: it may turn out to be long, and would block all writes meanwhile.
        Optional<Pending> blocker = groups.of(state).primary().flatMap(current -> Election.blocker(current, 0));
        if (blocker.isPresent()) {
            throw new IllegalStateException(
                    handover.to().name() + " " + blocker.get().reason());
        } else if (leavesWhenHandingOver(state)) {
            client.leaveGroup(state, primary);
            return;
        }
        Grouped candidate = groups.of(state).member(handover.to().name()).orElseThrow();
        Duration timeout = Durations.longer(limit, Duration.ofMinutes(1));
        Client.Reply reply = client.shell(state, primary, Client.piped(Election.statements(candidate)), timeout);
        Election.requireDone(reply, handover.from().name());
    }

    /** Repeating the switchover is safe: it names the same candidate, and MySQL rejects it while the first request is running. */
    @Override
    public boolean handsOverOncePerKey() {
        return true;
    }

    @Override
    public boolean leavesWhenHandingOver(ComponentState state) {
        return groups.of(state).primaryIsLastOfItsVersion();
    }

    @Override
    public void beforeStopping(ComponentState state) {
        Group group = groups.of(state);
        if (group.supported() && group.split().isEmpty()) {
            new Bootstrap(state, client).remember(group);
        }
    }

    @Override
    public boolean needsBootstrap(ComponentState state) {
        return new Bootstrap(state, client).remembered().isPresent();
    }

    /** Bootstraps Group Replication if needed, and joins members to it. MySQL never bootstraps by itself, and rejoins only with start_on_boot. */
    @Override
    public Optional<Pending> rejoin(ComponentState state, Component seen, List<String> members) {
        Group group = groups.of(state);
        Bootstrap bootstrap = new Bootstrap(state, client);
        if (group.whyUnsupported().isPresent()) {
            return bootstrap.awaitGroupSettings(group.whyUnsupported().get());
        } else if (group.primary().isEmpty()) {
            return bootstrap.start(group);
        } else if (group.split().isPresent()) {
            return group.split().map(Pending::new);
        }
        bootstrap.forget();
        for (Grouped member : group.members()) {
            if (members.contains(member.pod())
                    && member.status().state() == Status.State.OFFLINE
                    && !member.status().offline()
                    && group.errant(member).isEmpty()) {
                client.joinGroup(state, state.pod(member.pod()).orElseThrow());
            }
        }
        return Optional.empty();
    }

    @Override
    public Optional<Obstacle> scalingObstacle(ComponentState state, int replicas) {
        if (isPlain(state, groups.of(state))) {
            return plain.scalingObstacle(state, replicas);
        } else if (state.replicas() == 0
                || replicas == state.replicas()
                || !groups.of(state).supported()) {
            return Optional.empty();
        } else if (replicas > MOST_MEMBERS) {
            return Obstacle.of("a group has at most " + MOST_MEMBERS + " members in MySQL Group Replication");
        }
        return groups.of(state).primary().isEmpty()
                ? Obstacle.of(
                        "no member is the primary of a group, and Group Replication must be running to add or remove members")
                : Optional.empty();
    }

    /** Before a scale-in, makes the departing member leave the group. If it were just killed, it would still count towards the quorum. */
    @Override
    public void beforeScaling(ComponentState state, int from, int to) {
        if (to > 0 && to < from && state.replicas() == from) {
            String last = state.layout().member(to);
            if (groups.of(state).member(last).filter(Grouped::inGroup).isPresent()) {
                client.leaveGroup(state, state.pod(last).orElseThrow());
            }
        }
    }

    @Override
    public boolean removalBegun(ComponentState state, int replicas) {
        Group group = groups.of(state);
        List<String> removed = group.expected().stream().skip(replicas).toList();
        Predicate<String> hasLeft =
                pod -> !group.member(pod).map(Grouped::inGroup).orElse(true);
        return group.primary().isPresent()
                && !removed.isEmpty()
                && removed.stream().allMatch(hasLeft);
    }

    @Override
    public Optional<Copyable> copyable() {
        return Optional.of(new MySqlCopy(client));
    }

    @Override
    public Optional<Failover> failover() {
        return Optional.of(new GroupFailover(client, groups::of));
    }

    @Override
    public Optional<Rebuilder> rebuilder(Topology topology) {
        return topology == Topology.FIXED_ROLES
                ? plain.rebuilder(topology)
                : Optional.of(new Cloning(client, groups::of));
    }

    @Override
    public Optional<SettingsDriver> settingsDriver(List<PodExec> running) {
        if (running.isEmpty()) {
            return plain.settingsDriver(
                    running); // needed to restore a setting that keeps a standalone server from starting
        }
        ComponentState state = running.get(0).state();
        Group group = groups.any(state);
        if (isPlain(state, group)) {
            return plain.settingsDriver(running);
        }
        return group.supported() ? Optional.of(new MySqlSettings(client, MySqlSettings.Kind.GROUP)) : Optional.empty();
    }

    /** Reports on MySQL servers that are not a single-primary group: pod readiness, plus membership for Galera and multi-primary groups. */
    record NonGroupServers(ComponentState state, RoleBlind fallback, Group group) {
        DatabaseState state(String why) {
            DatabaseState blind = fallback.observeAsFallback(state, why, group.opens());
            Map<String, MemberState> members = new HashMap<>(blind.members());
            clustered().stream()
                    .filter(server -> server.peers() == 0)
                    .forEach(server ->
                            members.put(server.pod(), MemberState.unhealthy(Role.UNKNOWN, "is not in a group")));
            return new DatabaseState(members, split(clustered()), blind.limitations(), blind.topology(), blind.opens());
        }

        /** Detects split brain: members that bootstrapped separate clusters all look healthy, and all take writes. */
        static List<String> split(List<Other> clustered) {
            long serving =
                    clustered.stream().filter(server -> server.peers() > 0).count();
            return clustered.stream()
                    .filter(server -> server.peers() > 0 && server.peers() < serving)
                    .limit(1)
                    .map(server -> server.pod() + " is in a group of " + server.peers() + " while " + serving
                            + " members are online, so there are several groups")
                    .toList();
        }

        Survey survey(Component seen) {
            Survey survey = fallback.survey(state, seen);
            boolean loneGroup = survey.hazards(HazardCode.ROLE_BLIND).isEmpty()
                    && clustered().stream().anyMatch(server -> server.kind() == Other.Kind.MULTI_PRIMARY);
            return loneGroup
                    ? survey.plusHazards(List.of(HazardCode.ROLE_BLIND.of(
                            state.component()
                                    + " runs a multi-primary group, which dbops cannot bootstrap after a stop",
                            "switch the group to single-primary mode")))
                    : survey;
        }

        private List<Other> clustered() {
            return group.all(Other.class)
                    .filter(server -> server.kind().clustered)
                    .toList();
        }
    }
}
