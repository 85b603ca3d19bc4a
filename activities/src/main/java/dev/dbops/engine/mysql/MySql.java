package dev.dbops.engine.mysql;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Disruption;
import dev.dbops.cluster.Survey;
import dev.dbops.cluster.Topology;
import dev.dbops.engine.KnownDatabase;
import dev.dbops.engine.Presumed;
import dev.dbops.engine.Readings;
import dev.dbops.engine.RoleBlind;
import dev.dbops.engine.mysql.Server.Grouped;
import dev.dbops.spi.Blueprint;
import dev.dbops.spi.Console;
import dev.dbops.spi.DataCheck;
import dev.dbops.spi.DatabaseState;
import dev.dbops.spi.Engine;
import dev.dbops.spi.EngineKind;
import dev.dbops.spi.ImageCheck;
import dev.dbops.spi.Program;
import dev.dbops.spi.Rebuilder;
import dev.dbops.spi.Site;
import dev.dbops.spi.UnmanagedServer;
import dev.dbops.steps.Handover;
import dev.dbops.time.Durations;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** A single-primary group. Any other MySQL or MariaDB is role-blind. */
public final class MySql implements Engine {
    private static final String NAME = "mysql";

    /** Knows the server by its command or its image. */
    public static final EngineKind KIND = new Presumed(
            NAME,
            MySql::new,
            List.of(
                    KnownDatabase.MYSQL::isStartedBy,
                    container -> KnownDatabase.MYSQL.isImageOf(container)
                            && !Blueprint.runs(container, "sleep|tail|\\w+dump")));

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
        return new Readings<>(site -> new Group(
                Servers.ask(site, client), site.state().expected(), site.state().outdated()));
    }

    @Override
    public Identity identity() {
        return new Identity(NAME, Topology.QUORUM, container.getName());
    }

    @Override
    public boolean presumed() {
        return true;
    }

    @Override
    public DatabaseState observe(Site site) {
        Group group = groups.of(site);
        return group.misfit().map(new Unoperated(site, blind, group)::state).orElseGet(group::state);
    }

    @Override
    public Survey survey(Site site, Component seen) {
        Group group = groups.of(site);
        Survey survey = group.misfit().isPresent()
                ? new Unoperated(site, blind, group).survey(seen)
                : new GroupSurvey(site, container, client, group).survey();
        return survey.plusMemberHazards(new NextStart(site, container).hazards(group));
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
    public Optional<String> whyNotDown(Site site, Component seen, List<String> going) {
        return seen.hasRoles() ? Disruption.obstacleInQuorum(seen, going) : Disruption.obstacle(seen, going);
    }

    @Override
    public void handOver(Site site, Handover handover, String key, Duration limit) {
        Pod primary = site.pod(handover.from());
        // A statement that has only just begun was no reason to refuse the candidate, but may be a long one.
        groups.of(site)
                .primary()
                .flatMap(leader -> Election.obstacle(leader, 0))
                .ifPresent(why -> {
                    throw new IllegalStateException(handover.to().name() + " " + why);
                });
        if (leavesWhenHandingOver(site)) {
            Joining.leave(site, client, primary);
            return;
        }
        Grouped candidate = groups.of(site).member(handover.to().name()).orElseThrow();
        Election.requireDone(
                client.run(
                        site, primary, Election.statements(candidate), Durations.longer(limit, Duration.ofMinutes(1))),
                handover.from().name());
    }

    /** A second request names the same member, and the group refuses it while the first is at work. */
    @Override
    public boolean handsOverOncePerKey() {
        return true;
    }

    @Override
    public boolean leavesWhenHandingOver(Site site) {
        return groups.of(site).primaryIsLastOfItsVersion();
    }

    @Override
    public void beforeStopping(Site site) {
        Group group = groups.of(site);
        if (group.misfit().isEmpty() && group.split().isEmpty()) {
            new Bootstrap(site, client).remember(group);
        }
    }

    /** A member joins by itself only with group_replication_start_on_boot, and even then not a group that forms later. */
    @Override
    public Optional<String> bringBack(Site site, Component seen, List<String> members) {
        Group group = groups.of(site);
        Bootstrap bootstrap = new Bootstrap(site, client);
        if (group.misfit().isPresent()) {
            return group.misfit().flatMap(bootstrap::unreachable);
        } else if (group.primary().isEmpty()) {
            return bootstrap.found(group);
        } else if (group.split().isPresent()) {
            return group.split();
        }
        bootstrap.forget();
        group.members().stream()
                .filter(member -> members.contains(member.pod())
                        && member.status().state() == Status.State.OFFLINE
                        && !member.status().offline()
                        && group.errant(member).isEmpty())
                .forEach(member -> Joining.begin(
                        site, client, site.state().pod(member.pod()).orElseThrow()));
        return Optional.empty();
    }

    @Override
    public Optional<String> scalingObstacle(Site site, int replicas) {
        if (site.replicas() == 0
                || replicas == site.replicas()
                || groups.of(site).misfit().isPresent()) {
            return Optional.empty();
        }
        return replicas > MOST_MEMBERS
                ? Optional.of("a group has at most " + MOST_MEMBERS + " members")
                : Optional.of("no member is the primary of a group")
                        .filter(why -> groups.of(site).primary().isEmpty());
    }

    /** One that was killed before it had left would still count towards the quorum. */
    @Override
    public void beforeScaling(Site site, int from, int to) {
        if (to > 0 && to < from && site.replicas() == from) {
            groups.of(site)
                    .member(site.state().layout().member(to))
                    .filter(member -> member.status().inGroup())
                    .ifPresent(member -> Joining.leave(
                            site, client, site.state().pod(member.pod()).orElseThrow()));
        }
    }

    @Override
    public boolean removalBegun(Site site, int replicas) {
        Group group = groups.of(site);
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
    public Optional<Program> program(List<Console> running) {
        return running.isEmpty() || groups.any(running.get(0).site()).misfit().isEmpty()
                ? Optional.of(new MySqlProgram(client))
                : Optional.empty();
    }
}
