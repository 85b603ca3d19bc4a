package dev.dbops.recovery;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Names;
import dev.dbops.component.ComponentState;
import dev.dbops.copy.Copy;
import dev.dbops.engine.Probes;
import dev.dbops.failure.Failures;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.failure.Refusal;
import dev.dbops.isolation.CopyJob;
import dev.dbops.isolation.CopyManifests;
import dev.dbops.isolation.Namespace;
import dev.dbops.isolation.SourceAddresses;
import dev.dbops.kubernetes.Pods;
import dev.dbops.platform.Clusters;
import dev.dbops.platform.LiveComponent;
import dev.dbops.spi.Contents;
import dev.dbops.spi.Copyable;
import dev.dbops.spi.Engine;
import dev.dbops.spi.ManagedCluster;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The database of a cluster that is to be copied, or of the copy itself. */
record CopySource(Clusters clusters, ManagedCluster cluster, LiveComponent database, Copyable engine) {
    static final String RESTORE = "dbops.dev/restore";

    /** Refuses a cluster that does not have exactly one database that dbops can copy. */
    static CopySource of(Clusters clusters, ClusterRef ref) {
        ManagedCluster cluster = clusters.find(ref);
        List<LiveComponent> all = clusters.components(ref, cluster);
        List<LiveComponent> copyable = all.stream()
                .filter(each -> each.engine().copyable().isPresent())
                .toList();
        if (copyable.size() != 1) {
            String found = copyable.isEmpty()
                    ? "runs "
                            + Names.list(all.stream()
                                    .map(each -> each.engine().name().replace(Engine.NONE, "an unrecognised program"))
                                    .distinct()
                                    .toList())
                            + " (" + cluster.platform() + ")"
                    : "has servers in several workloads, "
                            + Names.list(copyable.stream()
                                    .map(each -> each.managed().name())
                                    .toList());
            throw new Refusal(ref + " " + found + "; " + Copyable.SUPPORTED);
        }
        return new CopySource(
                clusters,
                cluster,
                copyable.get(0),
                copyable.get(0).engine().copyable().orElseThrow());
    }

    /** Returns the copy's own database. Fails if its name now belongs to another cluster, since the caller may write to it. */
    static CopySource ofCopy(Clusters clusters, Copy copy) {
        if (!clusters.find(copy.ref()).resources().stream()
                .allMatch(resource -> Pods.hasLabel(resource, Copy.LABEL, copy.id()))) {
            throw new PermanentFailure("someone else has made a cluster named " + copy.name() + Failures.NEXT
                    + "choose another name with --to");
        }
        return of(clusters, copy.ref());
    }

    /** Whether a backup of this cluster could ever be restored by dbops. Makes no API request. */
    static boolean isRestorable(ManagedCluster cluster) {
        return annotation(cluster, RESTORE).isPresent() || cluster.recovery().isPresent();
    }

    static Optional<String> annotation(ManagedCluster cluster, String key) {
        return cluster.resources().stream()
                .flatMap(resource -> Pods.annotation(resource, key).stream())
                .findFirst();
    }

    CopyManifests manifests(Copy copy, Namespace namespace) {
        ComponentState state = database.read();
        CopyManifests manifests = cluster.copy(copy, database.managed(), state, namespace, addresses(namespace, state));
        manifests.requireIsolatedIn(namespace, copy);
        return manifests;
    }

    CopyJob jobs(Copy copy, Namespace namespace) {
        ComponentState state = database.read();
        Set<String> claims = new HashSet<>(Pods.pvcNames(state.podSpec()));
        state.pods().forEach(pod -> claims.addAll(Pods.pvcNames(pod.getSpec())));
        members(state)
                .forEach(member -> state.layout()
                        .volumes()
                        .forEach(volume -> claims.add(state.layout().claim(volume, member))));
        return new CopyJob(namespace, copy, addresses(namespace, state), claims);
    }

    /** Returns the primary's pod, or empty if the database has none that answers. */
    Optional<Pod> primary(LiveComponent.Snapshot snapshot) {
        return snapshot.state().primaryPod(snapshot.component());
    }

    /** Returns what the database holds now, or empty if it cannot be asked. */
    Optional<Contents> contents(Duration limit) {
        LiveComponent.Snapshot snapshot = database.snapshot();
        return primary(snapshot)
                .flatMap(pod -> Probes.ifResponds(() -> engine.contents(snapshot.state(), pod, false, limit)));
    }

    private SourceAddresses addresses(Namespace namespace, ComponentState state) {
        List<Map<String, String>> labels = new ArrayList<>();
        state.pods().forEach(pod -> labels.add(pod.getMetadata().getLabels()));
        if (state.resource() instanceof StatefulSet set) {
            labels.add(set.getSpec().getTemplate().getMetadata().getLabels());
        } else if (state.resource() instanceof Deployment deployment) {
            labels.add(deployment.getSpec().getTemplate().getMetadata().getLabels());
        }
        return SourceAddresses.of(namespace, labels, members(state));
    }

    /** A stopped source may be started while the copy exists. */
    private static List<String> members(ComponentState state) {
        int stopped = state.resource() instanceof StatefulSet
                ? Objects.requireNonNullElse(state.workload().stoppedReplicas(), 1)
                : 0;
        return Stream.of(
                        state.expected().stream(),
                        Pods.names(state.pods()).stream(),
                        IntStream.range(0, stopped).mapToObj(state.layout()::member))
                .flatMap(names -> names)
                .distinct()
                .toList();
    }
}
