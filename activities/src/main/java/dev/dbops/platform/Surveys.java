package dev.dbops.platform;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.cluster.Health;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Names;
import dev.dbops.cluster.StopRecord;
import dev.dbops.cluster.Survey;
import dev.dbops.cluster.Topology;
import dev.dbops.cluster.Workload;
import dev.dbops.component.ComponentState;
import dev.dbops.kubernetes.Lookup;
import dev.dbops.kubernetes.Pods;
import dev.dbops.kubernetes.Templates;
import dev.dbops.spi.Engine;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Completes an engine's survey with what Kubernetes knows. */
final class Surveys {
    private Surveys() {}

    static Component of(ComponentState state, Engine engine, Component seen, boolean restoring) {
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
                unsaved.remove(member.name()); // it came up on the change that is being undone, and has served nothing
            } else if (Pods.markedHung(pod.get())
                    && seen.hasRoles()
                    && seen.primary().isEmpty()
                    && seen.members().size() > 1) {
                unsaved.putIfAbsent(member.name(), "has hung and may be the primary, with writes that no replica has");
            }
        }

        return new Component(
                seen.name(),
                seen.workload(),
                seen.database(),
                members,
                Rescheduling.addTo(
                        survey.withUnsaved(unsaved)
                                .plusHazards(staleFounder(seen).stream().toList()),
                        state,
                        engine,
                        seen));
    }

    /** Where members start in order, the first starts alone, takes the lead with what it has, and the others copy it. */
    private static Optional<Hazard> staleFounder(Component seen) {
        if (seen.database().topology() != Topology.PRIMARY_AND_REPLICAS
                || !seen.workload().has(Workload.Trait.STOPS_IN_ORDER)) {
            return Optional.empty();
        }
        return seen.primary()
                .flatMap(primary -> seen.members().stream()
                        .findFirst()
                        .filter(first -> !first.leads() && !first.replicating())
                        .map(first -> HazardCode.DATA_LOSS.of(
                                first.name()
                                        + " would start first and alone, and could take the lead without the latest writes of "
                                        + primary.name() + ": " + first.condition(),
                                "wait until dbops describe shows " + first.name() + " healthy")));
    }

    /** A member whose claim has gone since the stop would start empty, and could be the one that the others copy. */
    private static Survey ofStopped(ComponentState state, Engine engine) {
        Optional<StopRecord> stop =
                StopRecords.read(state.resource(), state.component()).filter(record -> state.replicas() == 0);
        List<String> gone = stop.stream()
                .flatMap(record -> record.claims().stream())
                .filter(claim -> Lookup.find(state.api().persistentVolumeClaims(), state.namespace(), claim)
                        .map(PersistentVolumeClaim::isMarkedForDeletion)
                        .orElse(true))
                .toList();
        List<Hazard> hazards = gone.isEmpty() || stop.orElseThrow().discarded()
                ? List.of()
                : List.of(HazardCode.DATA_LOSS.of(
                        "the volume claims " + Names.list(gone)
                                + " have been deleted since the stop, so their members would start empty, and the others could copy them",
                        "restore the claims first"));
        return new Survey(Map.of(), hazards, null, null, stop.orElse(null))
                .plusHazards(stop.filter(record -> !record.discarded())
                        .map(record -> engine.restartHooks().startHazards(state, record))
                        .orElse(List.of()));
    }
}
