package dev.dbops.engine;

import dev.dbops.attempt.Parallel;
import dev.dbops.cluster.Health;
import dev.dbops.cluster.Role;
import dev.dbops.component.ComponentSpec;
import dev.dbops.component.ComponentState;
import dev.dbops.kubernetes.Lookup;
import dev.dbops.kubernetes.Pods;
import dev.dbops.spi.DatabaseState;
import dev.dbops.spi.PlainServer;
import dev.dbops.spi.ServerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Asks a component's servers for their status, and those of the cluster's other workloads if its primary is among them. */
record ReplicationProbe(KnownDatabase database, RoleBlind fallback, PlainServer server) {
    /** The servers' answers, and the other workloads' pods that gave some of them, by pod name. */
    record Answers(
            Replication replication, Map<String, DatabaseState.Source> others, Optional<String> whyUnsupported) {}

    boolean isDeployedAsReplicas(ComponentState state) {
        return ReplicaSetup.declaredRole(state.podSpec(), fallback, server.startupSigns()) == Role.REPLICA;
    }

    Answers ask(ComponentState state) {
        boolean replicas = isDeployedAsReplicas(state);
        List<Pod> pods = state.running(fallback.container());
        List<ServerStatus> own = Parallel.map(pods, pod -> ask(state, pod));
        Replication alone = new Replication(own, List.of(), replicas);
        Map<String, DatabaseState.Source> others =
                alone.primary().isEmpty() && (replicas || alone.hasReplicas()) ? otherPods(state) : Map.of();
        List<ServerStatus> theirs = Parallel.map(List.copyOf(others.values()), other -> ask(state, other.pod()));
        Replication first = new Replication(own, theirs, replicas);
        // What the primary wrote between two queries looks like lag, so ask a lagging replica again, now that the
        // primary has answered.
        List<ServerStatus> again = Parallel.map(
                own,
                status -> first.report(status).health() == Health.LAGGING
                        ? ask(state, pods.get(own.indexOf(status)))
                        : status);
        Replication replication = new Replication(again, theirs, replicas);
        boolean independent = !replication.strays().isEmpty() && !setup(state).makesReplicas(false);
        Optional<String> unsupported = replication
                .whyUnsupported(database)
                .or(() -> Optional.of("runs several " + database + " primaries that do not replicate from each other")
                        .filter(why -> independent));
        return new Answers(replication, others, unsupported);
    }

    private ServerStatus ask(ComponentState state, Pod pod) {
        return Probes.attempt(
                () -> server.status(state, pod, containerIn(pod)),
                why -> new ServerStatus.Silent(Pods.name(pod), why, false));
    }

    private Map<String, DatabaseState.Source> otherPods(ComponentState state) {
        Map<String, DatabaseState.Source> pods = new TreeMap<>();
        for (ComponentSpec other : fallback.siblings()) {
            for (Pod pod : Lookup.list(state.api().pods(), state.namespace(), other.selector())) {
                if (state.pod(Pods.name(pod)).isEmpty() && Pods.running(pod, containerIn(pod))) {
                    pods.putIfAbsent(Pods.name(pod), new DatabaseState.Source(other.component(), pod));
                }
            }
        }
        return pods;
    }

    String containerIn(Pod pod) {
        return database.containerIn(pod, fallback.container());
    }

    ReplicaSetup setup(ComponentState state) {
        return ReplicaSetup.of(state, fallback, server.startupSigns());
    }
}
