package dev.dbops.platform;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Database;
import dev.dbops.cluster.Health;
import dev.dbops.cluster.Limitation;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Obstacle;
import dev.dbops.cluster.Role;
import dev.dbops.cluster.Topology;
import dev.dbops.component.ComponentState;
import dev.dbops.engine.Storage;
import dev.dbops.kubernetes.Pods;
import dev.dbops.spi.DatabaseState;
import dev.dbops.spi.Engine;
import dev.dbops.spi.MemberState;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Joins what Kubernetes says of the pods with what the database says of itself. */
final class Snapshots {
    private Snapshots() {}

    /** A plan that counts on roles must not go on by readiness alone, as it would once a login has stopped working. */
    static DatabaseState insistingOnRoles(DatabaseState reading) {
        if (reading.topology() != Topology.ROLE_BLIND) {
            return reading;
        }
        MemberState silent = MemberState.silent(
                "no longer shows its role: " + reading.limitations().get(Limitation.NO_HANDOVER));
        return new DatabaseState(
                reading.members().keySet().stream().collect(toMap(name -> name, name -> silent)), List.of());
    }

    /** @param restoring whether a pod that never came up counts as down, as it does for an undo */
    static Component of(ComponentState state, Engine engine, DatabaseState reading, boolean restoring) {
        List<Member> members = Stream.concat(
                        state.expected().stream(), state.pods().stream().map(Pods::name))
                .distinct()
                .map(name -> state.pod(name)
                        .map(pod -> member(
                                pod,
                                report(pod, engine, reading, restoring),
                                state.outdated().contains(name)))
                        .orElseGet(() -> Member.absent(name)))
                .toList();
        Topology topology = requireNonNullElse(reading.topology(), engine.topology());
        Database database = new Database(
                reading.topology() == Topology.ROLE_BLIND ? Engine.NONE : engine.name(),
                topology,
                engine.container(),
                reading.doubts(),
                reading.with(
                                Limitation.NO_HANDOVER,
                                engine.promoter().handoverObstacle().map(Obstacle::reason))
                        .limitations(),
                reading.opens(),
                topology == Topology.ROLE_BLIND
                        || (topology.hasRoles() && engine.dataCheck().isEmpty()),
                engine.dataCheck().isPresent() && !Storage.declaredStateless(state.resource()),
                engine.imageCheck().isPresent(),
                state.replicas() == 0 && engine.restartHooks().needsBootstrap(state));
        return new Component(state.component(), state.workload(), database, members);
    }

    /** Down needs evidence. A member that is not Ready and silent may only be busy, and hold the one copy of the data. */
    private static MemberState report(Pod pod, Engine engine, DatabaseState reading, boolean restoring) {
        if (!Pods.running(pod, engine.container())) {
            return MemberState.down(Pods.whyNotReady(pod));
        }
        MemberState report = reading.members().getOrDefault(Pods.name(pod), MemberState.silent("was not asked"));
        if (report.health() == Health.UNKNOWN && Pods.markedHung(pod)) {
            return MemberState.down("is marked as hung");
        }
        boolean roleless = report.role() == Role.UNKNOWN && report.health() != Health.HEALTHY;
        return restoring && roleless && Pods.neverReady(pod) ? MemberState.down("has never been Ready") : report;
    }

    private static Member member(Pod pod, MemberState report, boolean outdated) {
        boolean ready = Pods.ready(pod);

        Optional<String> hopeless = Pods.cannotStart(pod);
        boolean playsItsPart = report.health() == Health.HEALTHY || report.health() == Health.LAGGING;
        Health health = playsItsPart && !ready && !report.explainsUnreadiness() ? Health.AILING : report.health();
        String detail = health == report.health() ? report.detail() : Pods.whyNotReady(pod);
        return new Member(
                Pods.name(pod),
                pod.getMetadata().getUid(),
                ready,
                report.role(),
                health,
                hopeless.orElse(detail),
                hopeless.isPresent() || report.cannotStart(),
                report.ineligible(),
                outdated || report.outdated(),
                report.lag(),
                pod.getSpec().getNodeName(),
                null,
                null);
    }
}
