package dev.dbops.component;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Health;
import dev.dbops.cluster.PodId;
import dev.dbops.cluster.Workload;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.Kubernetes;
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
 * A component's workload and pods as just read from Kubernetes, and the client with which an engine reaches them.
 * Unlike the {@link Component} snapshot that is built from it, it never enters the history.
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

    /** The pod with this name and UID, if it still exists. */
    public Optional<Pod> pod(PodId id) {
        return pod(id.name()).filter(pod -> pod.getMetadata().getUid().equals(id.uid()));
    }

    public Optional<Pod> primaryPod(Component seen) {
        return seen.primary().flatMap(primary -> pod(primary.name()));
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

    /** How many members the component should have. */
    public int replicas() {
        return workload().replicas();
    }

    public PodShell shell() {
        return kubernetes.shell();
    }

    /** The pods in which the container is running, except terminating ones. */
    public List<Pod> running(String container) {
        return pods.stream().filter(pod -> Pods.running(pod, container)).toList();
    }

    /** The pods whose database responded when the snapshot was taken. */
    public List<Pod> answering(Component seen) {
        return seen.members().stream()
                .filter(member -> member.health() != Health.DOWN && member.health() != Health.UNKNOWN)
                .flatMap(member -> pod(member.name()).stream())
                .toList();
    }

    public Pod requirePod(PodId id) {
        return pod(id).orElseThrow(
                        () -> new PermanentFailure(id.name() + " has been replaced or removed meanwhile; try again"));
    }

    /** How a platform names a component's members and their PVCs, including those that do not exist yet. */
    public interface Layout {
        /** The name of the member at this position, counted from 0. */
        String member(int index);

        /** The volumes for which each member has its own PVC. */
        List<String> volumes();

        /** The name of the member's PVC for this volume. */
        String claim(String volume, String member);
    }
}
