package dev.dbops.component;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Health;
import dev.dbops.cluster.PodId;
import dev.dbops.cluster.Workload;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.Kubernetes;
import dev.dbops.kubernetes.Lookup;
import dev.dbops.kubernetes.PodShell;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.PodResource;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A component's workload and pods as just read from Kubernetes, with the API client that reaches them. Unlike the {@link Component} summary
 * that is built from it, this record is never stored in Temporal's workflow history.
 *
 * @param resource the workload or custom resource that holds the desired state
 * @param expected the members that should exist, in ordinal order: scaling down removes the last one first
 * @param outdated the pods that were created from an older template
 * @param service the headless Service that gives the pods their DNS names
 */
public record ComponentState(
        Kubernetes kubernetes,
        ClusterRef cluster,
        String component,
        Workload workload,
        HasMetadata resource,
        PodSpec podSpec,
        List<String> expected,
        List<Pod> pods,
        Set<String> outdated,
        @Nullable String service,
        Layout layout) {

    public Optional<Pod> pod(String name) {
        return pods.stream().filter(pod -> Pods.name(pod).equals(name)).findFirst();
    }

    public Optional<Pod> pod(PodId id) {
        return pod(id.name()).filter(pod -> pod.getMetadata().getUid().equals(id.uid()));
    }

    public Optional<Pod> primaryPod(Component seen) {
        return seen.primary().flatMap(primary -> pod(primary.name()));
    }

    /** Returns the pod of the primary that the component's replicas follow, even if it is in another component. */
    public Optional<Pod> upstreamPod(Component seen) {
        return seen.upstream()
                .flatMap(primary -> pod(primary.pod())
                        .or(() -> Lookup.find(api().pods(), namespace(), primary.name())
                                .filter(pod -> Pods.uid(pod).equals(primary.uid()))));
    }

    public KubernetesClient api() {
        return kubernetes.api();
    }

    public String namespace() {
        return cluster.namespace();
    }

    public PodResource podResource(Pod pod) {
        return api().pods().inNamespace(namespace()).withName(Pods.name(pod));
    }

    public int replicas() {
        return workload().replicas();
    }

    public PodShell shell() {
        return kubernetes.shell();
    }

    /** Returns the pods in which the named container is running, excluding terminating pods. */
    public List<Pod> running(String container) {
        return pods.stream().filter(pod -> Pods.running(pod, container)).toList();
    }

    /** Returns the pods whose database was responding when {@code seen} was read. */
    public List<Pod> answering(Component seen) {
        return seen.members().stream()
                .filter(member -> member.health() != Health.DOWN && member.health() != Health.UNKNOWN)
                .flatMap(member -> pod(member.name()).stream())
                .toList();
    }

    public Pod requirePod(PodId id) {
        return pod(id).orElseThrow(() -> new PermanentFailure(
                id.name() + " has been replaced or removed since dbops last checked it; try again"));
    }

    /** The naming scheme of a component's pods and PVCs, including those that do not exist yet. */
    public interface Layout {
        /** Returns the name of the pod at this index, counted from 0. */
        String member(int index);

        /** Returns the names of the volumes for which each member has its own PVC. */
        List<String> volumes();

        String claim(String volume, String member);
    }
}
