package dev.dbops.engine.mysql;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Disruption;
import dev.dbops.cluster.Obstacle;
import dev.dbops.cluster.Pending;
import dev.dbops.cluster.Survey;
import dev.dbops.cluster.Topology;
import dev.dbops.component.ComponentState;
import dev.dbops.configuration.PodExec;
import dev.dbops.container.Containers;
import dev.dbops.engine.KnownDatabase;
import dev.dbops.engine.Presumed;
import dev.dbops.engine.Readings;
import dev.dbops.engine.RoleBlind;
import dev.dbops.engine.mysql.Server.Grouped;
import dev.dbops.spi.DataCheck;
import dev.dbops.spi.DatabaseState;
import dev.dbops.spi.Engine;
import dev.dbops.spi.EngineKind;
import dev.dbops.spi.ImageCheck;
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
import java.util.List;
import java.util.Optional;

/** A single-primary group. Any other MySQL or MariaDB is role-blind. */
public final class MySql implements Engine, Promoter, Scaler, RestartHooks {
    private static final String NAME = "mysql";

    /** Knows the server by its command or its image. */
    public static final EngineKind KIND = new Presumed(
            NAME,
            MySql::new,
            List.of(
                    KnownDatabase.MYSQL::isStartedBy,
                    container -> KnownDatabase.MYSQL.isImageOf(container)
                            && !Containers.runs(container, "sleep|tail|\\w+dump")));

    private static final int MOST_MEMBERS = 9;

    private final Container container;
    private final RoleBlind blind;
    private final Client client;
    private final Readings<Group> groups;
    private final MySqlData data;

    MySql(Container container, RoleBlind blind) {
        this.container = container;
        this.client = new Client(container.getName());
        this.groups = readings(client);
        this.data = new MySqlData(client, groups::of);
        this.blind = blind.askedThrough(data);
    }

    /** For a workload whose annotation has turned the engine off. */
    public static UnmanagedServer unmanaged(String container) {
        Client client = new Client(container);
        return new MySqlData(client, readings(client)::of);
    }

    private static Readings<Group> readings(Client client) {
        return new Readings<>(state -> new Group(Servers.ask(state, client), state.expected(), state.outdated()));
    }

    @Override
    public Promoter promoter() {
        return this;
    }

    @Override
    public Scaler scaler() {
        return this;
    }

    @Override
    public RestartHooks restartHooks() {
        return this;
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
        Group group = groups.of(state);
        return group.misfit().map(new Unoperated(state, blind, group)::state).orElseGet(group::state);
    }

    @Override
    public Survey survey(ComponentState state, Component seen) {
        Group group = groups.of(state);
        Survey survey = group.misfit().isPresent()
                ? new Unoperated(state, blind, group).survey(seen)
                : new GroupSurvey(state, container, client, group).survey();
        return survey.plusMemberHazards(new NextStart(state, container).hazards(group));
    }

    @Override
    public Optional<DataCheck> dataCheck() {
        return Optional.of(data);
    }

    @Override
    public Optional<ImageCheck> imageCheck() {
        return data.imageCheck();
    }

    @Override
    public Optional<Pending> whyNotDown(ComponentState state, Component seen, List<String> going) {
        return seen.hasRoles()
                ? Disruption.obstacleInQuorum(seen, going).map(Pending::new)
                : Disruption.obstacle(seen, going).map(Pending::new);
    }

    @Override
    public void handOver(ComponentState state, Handover handover, String key, Duration limit) {
        Pod primary = state.requirePod(handover.from());
        // A statement that has only just begun was no reason to refuse the candidate, but may be a long one.
        groups.of(state)
                .primary()
                .flatMap(leader -> Election.obstacle(leader, 0))
                .ifPresent(why -> {
                    throw new IllegalStateException(handover.to().name() + " " + why);
                });
        if (leavesWhenHandingOver(state)) {
            Joining.leave(state, client, primary);
            return;
        }
        Grouped candidate = groups.of(state).member(handover.to().name()).orElseThrow();
        Election.requireDone(
                client.run(
                        state, primary, Election.statements(candidate), Durations.longer(limit, Duration.ofMinutes(1))),
                handover.from().name());
    }

    /** A second request names the same member, and the group refuses it while the first is at work. */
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
        if (group.misfit().isEmpty() && group.split().isEmpty()) {
            new Bootstrap(state, client).remember(group);
        }
    }

    @Override
    public boolean needsBootstrap(ComponentState state) {
        return new Bootstrap(state, client).remembered().isPresent();
    }

    /** A member joins by itself only with group_replication_start_on_boot, and even then not a group that forms later. */
    @Override
    public Optional<Pending> rejoin(ComponentState state, Component seen, List<String> members) {
        Group group = groups.of(state);
        Bootstrap bootstrap = new Bootstrap(state, client);
        if (group.misfit().isPresent()) {
            return group.misfit().flatMap(bootstrap::unreachable).map(Pending::new);
        } else if (group.primary().isEmpty()) {
            return bootstrap.found(group).map(Pending::new);
        } else if (group.split().isPresent()) {
            return group.split().map(Pending::new);
        }
        bootstrap.forget();
        group.members().stream()
                .filter(member -> members.contains(member.pod())
                        && member.status().state() == Status.State.OFFLINE
                        && !member.status().offline()
                        && group.errant(member).isEmpty())
                .forEach(member ->
                        Joining.begin(state, client, state.pod(member.pod()).orElseThrow()));
        return Optional.empty();
    }

    @Override
    public Optional<Obstacle> scalingObstacle(ComponentState state, int replicas) {
        if (state.replicas() == 0
                || replicas == state.replicas()
                || groups.of(state).misfit().isPresent()) {
            return Optional.empty();
        }
        return replicas > MOST_MEMBERS
                ? Obstacle.of("a group has at most " + MOST_MEMBERS + " members")
                : Optional.of("no member is the primary of a group")
                        .filter(why -> groups.of(state).primary().isEmpty())
                        .map(Obstacle::new);
    }

    /** One that was killed before it had left would still count towards the quorum. */
    @Override
    public void beforeScaling(ComponentState state, int from, int to) {
        if (to > 0 && to < from && state.replicas() == from) {
            groups.of(state)
                    .member(state.layout().member(to))
                    .filter(member -> member.status().inGroup())
                    .ifPresent(member ->
                            Joining.leave(state, client, state.pod(member.pod()).orElseThrow()));
        }
    }

    @Override
    public boolean removalBegun(ComponentState state, int replicas) {
        Group group = groups.of(state);
        return group.primary().isPresent()
                && group.expected().size() > replicas
                && group.expected().stream()
                        .skip(replicas)
                        .allMatch(pod -> group.member(pod)
                                .filter(member -> !member.status().inGroup())
                                .isPresent());
    }

    @Override
    public Optional<Rebuilder> rebuilder() {
        return Optional.of(new Cloning(client, groups::of));
    }

    @Override
    public Optional<SettingsDriver> settingsDriver(List<PodExec> running) {
        return running.isEmpty() || groups.any(running.get(0).state()).misfit().isEmpty()
                ? Optional.of(new MySqlSettings(client))
                : Optional.empty();
    }
}
