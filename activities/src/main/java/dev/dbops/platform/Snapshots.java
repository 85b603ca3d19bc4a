package dev.dbops.platform;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Database;
import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Health;
import dev.dbops.cluster.Limitation;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Names;
import dev.dbops.cluster.Obstacle;
import dev.dbops.cluster.Role;
import dev.dbops.cluster.StopRecord;
import dev.dbops.cluster.Survey;
import dev.dbops.cluster.Topology;
import dev.dbops.cluster.Workload;
import dev.dbops.component.ComponentState;
import dev.dbops.engine.Storage;
import dev.dbops.kubernetes.Lookup;
import dev.dbops.kubernetes.Pods;
import dev.dbops.kubernetes.Templates;
import dev.dbops.spi.DatabaseState;
import dev.dbops.spi.Engine;
import dev.dbops.spi.MemberState;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Combines the pods' status in Kubernetes with the state that the database reports. */
final class Snapshots {
    private Snapshots() {}

    /** Marks all members unresponsive if the database stops reporting roles (say, login fails). Otherwise any Ready pod would count as healthy. */
    static DatabaseState requiringRoles(DatabaseState reading) {
        if (reading.topology() != Topology.ROLE_BLIND) {
            return reading;
        }
        MemberState unknown = MemberState.unresponsive(
                "no longer reports its role: " + reading.limitations().get(Limitation.NO_HANDOVER));
        return new DatabaseState(
                reading.members().keySet().stream().collect(toMap(name -> name, name -> unknown)), List.of());
    }

    /** Builds a component's state from its pods and the database's answers. During an undo (restoring), a pod that was never Ready counts as down. */
    static Component of(ComponentState state, Engine engine, DatabaseState reading, boolean restoring) {
        Map<String, Member> members = new LinkedHashMap<>();
        state.expected().forEach(name -> members.put(name, Member.absent(name)));
        for (Pod pod : state.pods()) {
            boolean outdated = state.outdated().contains(Pods.name(pod));
            members.put(Pods.name(pod), member(pod, report(pod, engine, reading, restoring), outdated));
        }
        Topology topology = requireNonNullElse(reading.topology(), engine.topology());
        Optional<String> noSwitchover = engine.promoter().handoverObstacle().map(Obstacle::reason);
        DatabaseState.Source elsewhere = reading.source();
        Database.Source source = elsewhere == null
                ? null
                : new Database.Source(
                        elsewhere.component(), member(elsewhere.pod(), MemberState.healthy(Role.PRIMARY), false));
        Database database = new Database(
                reading.topology() == Topology.ROLE_BLIND ? Engine.NONE : engine.name(),
                topology,
                engine.container(),
                reading.doubts(),
                reading.with(Limitation.NO_HANDOVER, noSwitchover).limitations(),
                reading.opens(),
                topology == Topology.ROLE_BLIND
                        || (topology.hasRoles() && engine.dataCheck().isEmpty()),
                engine.dataCheck().isPresent() && source == null && !Storage.declaredStateless(state.resource()),
                engine.imageCheck().isPresent(),
                state.replicas() == 0 && engine.restartHooks().needsBootstrap(state),
                source,
                reading.version());
        return new Component(state.component(), state.workload(), database, List.copyOf(members.values()));
    }

    /**
     * Returns a member's health. An unready, unresponsive member is not assumed to be down: it may be busy, and hold the only copy of the data.
     */
    private static MemberState report(Pod pod, Engine engine, DatabaseState reading, boolean restoring) {
        if (!Pods.running(pod, engine.container())) {
            return MemberState.down(Pods.whyNotReady(pod));
        }
        MemberState report = reading.members().getOrDefault(Pods.name(pod), MemberState.unresponsive("was not asked"));
        if (report.health() == Health.UNKNOWN && Pods.markedHung(pod)) {
            return MemberState.down("is marked as hung");
        }
        boolean roleless = report.role() == Role.UNKNOWN && report.health() != Health.HEALTHY;
        return restoring && roleless && Pods.neverReady(pod) ? MemberState.down("has never been Ready") : report;
    }

    private static Member member(Pod pod, MemberState report, boolean outdated) {
        boolean ready = Pods.ready(pod);

        Optional<String> cannotStart = Pods.cannotStart(pod);
        boolean serving = report.health() == Health.HEALTHY || report.health() == Health.LAGGING;
        Health health = serving && !ready && !report.explainsUnreadiness() ? Health.AILING : report.health();
        String detail = health == report.health() ? report.detail() : Pods.whyNotReady(pod);
        return new Member(
                Pods.name(pod),
                Pods.uid(pod),
                ready,
                report.role(),
                health,
                cannotStart.orElse(detail),
                cannotStart.isPresent() || report.cannotStart(),
                report.ineligible(),
                outdated || report.outdated(),
                report.lag(),
                pod.getSpec().getNodeName(),
                null,
                null);
    }

    /** Returns the component with its safety findings added: the database's own hazards, plus those from its pods, nodes and PVCs. */
    static Component surveyed(ComponentState state, Engine engine, Component seen, boolean restoring) {
        Survey survey = state.pods().isEmpty() ? ofStopped(state, engine) : engine.survey(state, seen);
        Map<String, String> unsaved = new TreeMap<>(survey.unsaved());
        List<Member> members = new ArrayList<>();
        for (Member member : seen.members()) {
            Optional<Pod> pod = state.pod(member.name());
            members.add(pod.map(found -> member.surveyed(
                            state.kubernetes().zones().of(found).orElse(null), Templates.of(found.getSpec(), null)))
                    .orElse(member));
            if (pod.isEmpty() || member.health() != Health.DOWN) {
                continue;
            }
            if (restoring && (member.cannotStart() || Pods.neverReady(pod.get()))) {
                // This pod was created by the change that is being rolled back and never served clients, so it has no
                // data to lose.
                unsaved.remove(member.name());
            } else if (Pods.markedHung(pod.get())
                    && seen.hasRoles()
                    && seen.primary().isEmpty()
                    && seen.members().size() > 1) {
                unsaved.putIfAbsent(member.name(), Survey.HUNG_WITH_WRITES);
            }
        }

        Survey complete = new Rescheduling(state, engine, seen)
                .addTo(survey.withUnsaved(unsaved).plusHazards(staleFirstMember(seen)));
        return new Component(seen.name(), seen.workload(), seen.database(), members, complete);
    }

    /** Reports a data-loss hazard if the first pod is out of sync: after a stop, OrderedReady starts it alone, and it could become the primary. */
    private static List<Hazard> staleFirstMember(Component seen) {
        if (seen.database().topology() != Topology.PRIMARY_AND_REPLICAS
                || !seen.workload().has(Workload.Trait.STOPS_IN_ORDER)
                || seen.primary().isEmpty()) {
            return List.of();
        }
        Member first = seen.members().get(0);
        if (first.leads() || first.replicating()) {
            return List.of();
        }
        return List.of(HazardCode.DATA_LOSS.of(
                first.name() + " would start first and alone, and could become primary without the latest writes of "
                        + seen.primary().get().name() + ": " + first.condition(),
                "wait until dbops describe shows " + first.name() + " healthy"));
    }

    /** Finds the hazards of starting a stopped component. A member whose PVC was deleted would start empty, and the others could sync from it. */
    private static Survey ofStopped(ComponentState state, Engine engine) {
        StopRecord stop = StopRecords.read(state.resource(), state.component())
                .filter(record -> state.replicas() == 0)
                .orElse(null);
        Survey survey = new Survey(Map.of(), List.of(), null, null, stop);
        if (stop == null || stop.discarded()) {
            return survey;
        }
        List<String> gone = stop.claims().stream()
                .filter(claim -> Lookup.find(state.api().persistentVolumeClaims(), state.namespace(), claim)
                        .map(PersistentVolumeClaim::isMarkedForDeletion)
                        .orElse(true))
                .toList();
        if (!gone.isEmpty()) {
            survey = survey.plusHazards(List.of(HazardCode.DATA_LOSS.of(
                    "the PVCs " + Names.list(gone)
                            + " have been deleted since the stop, so their members would start empty, and the others could copy them and lose their data too",
                    "restore the PVCs first")));
        }
        return survey.plusHazards(engine.restartHooks().startHazards(state, stop));
    }
}
