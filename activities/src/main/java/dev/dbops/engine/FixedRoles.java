package dev.dbops.engine;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Limitation;
import dev.dbops.cluster.Obstacle;
import dev.dbops.cluster.Role;
import dev.dbops.cluster.Survey;
import dev.dbops.cluster.Survey.Event;
import dev.dbops.cluster.Survey.MemberHazard;
import dev.dbops.cluster.Survey.WriteQuorum;
import dev.dbops.cluster.Topology;
import dev.dbops.component.ComponentState;
import dev.dbops.configuration.PodExec;
import dev.dbops.engine.ReplicationProbe.Answers;
import dev.dbops.kubernetes.Pods;
import dev.dbops.spi.Copyable;
import dev.dbops.spi.DataCheck;
import dev.dbops.spi.DatabaseState;
import dev.dbops.spi.Engine;
import dev.dbops.spi.ImageCheck;
import dev.dbops.spi.PlainServer;
import dev.dbops.spi.Poolable;
import dev.dbops.spi.Rebuilder;
import dev.dbops.spi.RestartHooks;
import dev.dbops.spi.Scaler;
import dev.dbops.spi.ServerStatus;
import dev.dbops.spi.SettingsDriver;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * The engine for a standalone server, and for replication in which the deployment fixes the roles. The replicas may be in the primary's
 * workload or in another. If the servers turn out to be managed by another program, or cannot be queried, it falls back to pod readiness.
 */
public final class FixedRoles implements Engine, Scaler, RestartHooks {
    /** Why a switchover is refused. */
    public static final String NO_SWITCHOVER =
            "the deployment fixes the roles: nothing would move clients to a promoted replica, or keep it primary after a restart";

    private final String name;
    private final RoleBlind fallback;
    private final PlainServer server;
    private final ReplicationProbe probe;
    private final SnapshotCache<Answers> answers;

    public FixedRoles(String name, KnownDatabase database, RoleBlind fallback, PlainServer server) {
        this.name = name;
        this.fallback = fallback;
        this.server = server;
        this.probe = new ReplicationProbe(database, fallback, server);
        this.answers = new SnapshotCache<>(probe::ask);
    }

    /** Whether the workload is deployed directly. An operator that owns one may move its primary. */
    public static boolean canRun(HasMetadata workload) {
        return (workload instanceof StatefulSet || workload instanceof Deployment)
                && Pods.controller(workload).isEmpty();
    }

    @Override
    public Identity identity() {
        return new Identity(name, Topology.FIXED_ROLES, fallback.container());
    }

    @Override
    public boolean mayFallBack() {
        return true;
    }

    public boolean isDeployedAsReplicas(ComponentState state) {
        return probe.isDeployedAsReplicas(state);
    }

    @Override
    public DatabaseState observe(ComponentState state) {
        Answers seen = answers.of(state);
        Replication replication = seen.replication();
        if (seen.whyUnsupported().isPresent()) {
            return fallback.observeAsFallback(state, seen.whyUnsupported().get(), fallback.opens(state));
        }
        return new DatabaseState(
                replication.own().stream().collect(Collectors.toMap(ServerStatus::pod, replication::report)),
                List.of(),
                Map.of(Limitation.NO_HANDOVER, NO_SWITCHOVER),
                Topology.FIXED_ROLES,
                replication.opens().or(() -> fallback.opens(state)).orElse(null),
                replication
                        .elsewhere()
                        .map(primary -> seen.others().get(primary.pod()))
                        .orElse(null),
                replication.version());
    }

    @Override
    public Survey survey(ComponentState state, Component seen) {
        if (!seen.hasFixedRoles()) {
            return fallback.survey(state, seen);
        }
        Replication replication = answers.of(state).replication();
        Survey survey = server.survey(state, seen);
        WriteQuorum quorum = replication
                .upstream()
                .map(ServerStatus.Primary::quorum)
                .map(all -> replication.primary().isPresent() ? all : new WriteQuorum(all.members() - 1, all.setting()))
                .orElse(null);
        return new Survey(
                        survey.unsaved(), survey.hazards(), quorum, survey.writesAwait(), null, survey.memberHazards())
                .plusMemberHazards(replication.onlyCopies())
                .plusMemberHazards(replication.hasReplicas() ? roleChanges(state, seen, survey) : List.of());
    }

    /** Returns the hazards of restarting a member that would come back in another role, or as a replica with part of the data. */
    private List<MemberHazard> roleChanges(ComponentState state, Component seen, Survey survey) {
        List<MemberHazard> hazards = new ArrayList<>();
        ReplicaSetup setup = probe.setup(state);
        String first = setup.primaryAmong(seen.memberNames());
        if (seen.primary().isPresent()
                && !seen.primaryOr("").equals(first)
                && !state.expected().isEmpty()
                && setup.byOrdinal()) {
            Hazard swapped = HazardCode.DATA_LOSS.of(
                    seen.primaryOr("") + " is the primary, but the pods' startup script may make " + first
                            + " the primary and discard the others' data",
                    "give the members the roles that the script gives them, or change the script");
            seen.memberNames().forEach(member -> hazards.add(new MemberHazard(member, Event.NEXT_START, swapped)));
        }
        List<String> emptied = seen.namesWhere(
                member -> member.role() == Role.REPLICA && survey.unsaved().containsKey(member.name()));
        if (!emptied.isEmpty() && server.startupSigns().copies() != null) {
            whyNoNewReplica(state)
                    .ifPresent(why -> emptied.forEach(member -> hazards.add(new MemberHazard(
                            member,
                            Event.NEXT_START,
                            HazardCode.DATA_LOSS.of(
                                    member + " " + survey.unsaved().get(member) + ", and " + why,
                                    "give it a persistent volume first")))));
        }
        return hazards;
    }

    /** Returns why a pod with an empty volume would not become a complete replica, or empty if it would. */
    private Optional<Obstacle> whyNoNewReplica(ComponentState state) {
        Answers seen = answers.of(state);
        Replication replication = seen.replication();
        ReplicaSetup setup = probe.setup(state);
        if (!setup.makesReplicas(replication.primary().isEmpty() && replication.hasReplicas())) {
            return Obstacle.of(
                    "a pod of " + state.workload().title()
                            + " with an empty volume would start as a second, empty primary, as nothing in its template makes it a replica");
        }
        Optional<Pod> primary = replication
                .upstream()
                .flatMap(found -> state.pod(found.pod())
                        .or(() -> Optional.ofNullable(seen.others().get(found.pod()))
                                .map(DatabaseState.Source::pod)));
        return setup.copiesData()
                        || primary.filter(pod -> server.keepsWholeLog(state, pod, probe.containerIn(pod)))
                                .isPresent()
                ? Optional.empty()
                : Obstacle.of(
                        "a pod with an empty volume does not copy the primary's data first, and the primary's log is not known to reach back to its beginning");
    }

    @Override
    public Optional<Obstacle> scalingObstacle(ComponentState state, int replicas) {
        if (replicas <= Math.max(1, state.replicas())) {
            return Optional.empty();
        }
        Answers seen = answers.of(state);
        boolean notOurs = seen.whyUnsupported().isPresent()
                && (state.replicas() > 1
                        || seen.replication().own().stream().anyMatch(ServerStatus.Managed.class::isInstance));
        return fallback.scalingObstacle(state, replicas)
                .or(() -> notOurs ? Optional.empty() : whyNoNewReplica(state).or(() -> whyNoFurtherReplica(state)));
    }

    private Optional<Obstacle> whyNoFurtherReplica(ComponentState state) {
        ReplicaSetup setup = probe.setup(state);
        List<String> members = Pods.names(state.pods());
        return setup.byOrdinal() && !members.isEmpty() && setup.namesItsReplicas(members)
                ? Obstacle.of(
                        "its startup script names each replica, so a further pod may start as a second, empty primary")
                : Optional.empty();
    }

    @Override
    public void beforeStopping(ComponentState state) {
        beforeReplacing(state, state.pods());
    }

    @Override
    public void beforeReplacing(ComponentState state, List<Pod> pods) {
        Probes.onEach(
                pods.stream()
                        .filter(pod -> Pods.running(pod, container()) && !Pods.markedHung(pod))
                        .toList(),
                pod -> {
                    server.prepareShutdown(state, pod);
                    return Optional.empty();
                });
    }

    @Override
    public Optional<DataCheck> dataCheck() {
        return fallback.dataCheck().map(PrimaryDataCheck::new);
    }

    @Override
    public Optional<ImageCheck> imageCheck() {
        return fallback.imageCheck();
    }

    @Override
    public Optional<Copyable> copyable() {
        return server.copyable();
    }

    @Override
    public Optional<Poolable> poolable() {
        return server.poolable();
    }

    @Override
    public Optional<SettingsDriver> settingsDriver(List<PodExec> running) {
        boolean supported = running.isEmpty()
                || answers.any(running.get(0).state()).whyUnsupported().isEmpty();
        return supported ? server.settingsDriver(running) : Optional.empty();
    }

    @Override
    public Optional<Rebuilder> rebuilder(Topology topology) {
        return Optional.of(new IfItClones(server.rebuilder(), this));
    }

    /** Refuses to empty a replica whose pod would not copy the data again by itself. */
    private record IfItClones(Rebuilder own, FixedRoles engine) implements Rebuilder {
        @Override
        public String means() {
            return own.means();
        }

        @Override
        public Optional<Obstacle> obstacle(Replica replica) {
            boolean copiesAnyway = engine.server.startupSigns().copies() == null;
            return (copiesAnyway ? Optional.<Obstacle>empty() : engine.whyNoNewReplica(replica.state()))
                    .or(() -> own.obstacle(replica));
        }

        @Override
        public void discard(Replica replica) {
            own.discard(replica);
        }

        @Override
        public boolean needsNewPod() {
            return own.needsNewPod();
        }

        @Override
        public Optional<CopyProgress> followCopy(ComponentState state, Pod primary, String member) {
            return own.followCopy(state, primary, member);
        }
    }
}
