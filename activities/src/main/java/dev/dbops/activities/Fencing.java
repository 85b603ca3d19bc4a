package dev.dbops.activities;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.dbops.attempt.Faults;
import dev.dbops.cluster.Pending;
import dev.dbops.component.ComponentState;
import dev.dbops.failover.Fence;
import dev.dbops.failure.Failures;
import dev.dbops.kubernetes.Patch;
import dev.dbops.kubernetes.Placement;
import dev.dbops.kubernetes.Pods;
import dev.dbops.temporal.Payloads;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Fences the members of a StatefulSet, by deleting a pod while a finalizer holds it. The kubelet stops its containers for good, and the controller
 * cannot create a pod of the same name, so nothing writes to its volume. That holds for every database, and for a node that comes back.
 */
record Fencing(ComponentState state) {
    private static final String OUT_OF_SERVICE = "node.kubernetes.io/out-of-service";
    /** Time enough for a server that still works to flush its files. One that has hung uses all of it. */
    private static final long LONGEST_GRACE_SECONDS = 30;

    Map<String, Fence> fences() {
        Map<String, Fence> fences = new TreeMap<>();
        state.pods().stream().filter(Pods::fenced).forEach(pod -> fences.put(Pods.name(pod), read(pod)));
        return fences;
    }

    /** Returns the members among these that could not be stopped for certain, each with the reason. Changes nothing. */
    Map<String, String> obstacles(List<String> members) {
        List<Node> lost = lostNodes();
        Map<String, String> obstacles = new TreeMap<>();
        for (String member : members) {
            Pod pod = state.pod(member).orElse(null);
            (pod == null ? whyNoPlaceholder(member) : obstacle(pod, lost)).ifPresent(why -> obstacles.put(member, why));
        }
        return obstacles;
    }

    /** Takes the next step in fencing the member. Returns empty once no container of it runs, or ever will. */
    Optional<Pending> fence(String member, Fence fence) {
        Pod pod = state.pod(member).orElse(null);
        if (pod == null) {
            state.api()
                    .resource(placeholder(member, Map.of(Pods.FENCED, text(fence))))
                    .create();
            return Pending.of(member + " had no pod, so dbops is taking its name");
        } else if (!Pods.fenced(pod) && Pods.terminating(pod)) {
            return Pending.of(member + " is terminating");
        } else if (!Pods.fenced(pod)) {
            record(pod, fence);
        }
        if (!Pods.terminating(pod)) {
            long grace = requireNonNullElse(pod.getSpec().getTerminationGracePeriodSeconds(), LONGEST_GRACE_SECONDS);
            state.podResource(pod)
                    .withGracePeriod(Math.max(1, Math.min(grace, LONGEST_GRACE_SECONDS)))
                    .delete();
        }
        return stopped(pod)
                ? Optional.empty()
                : Pending.of("the kubelet has not confirmed that " + member + " has stopped" + Failures.NEXT
                        + "if its node is lost, " + advice(pod.getSpec().getNodeName()));
    }

    /** Adds the finalizer if the pod lacks it, and stores the reason. */
    void record(Pod pod, Fence fence) {
        Patch.merge(state.podResource(pod), (now, patch) -> {
            if (Pods.terminating(now) && !Pods.fenced(now)) {
                throw new IllegalStateException(Pods.name(pod) + " is terminating");
            }
            if (Pods.fenced(now) && read(now).equals(fence)) {
                return;
            }
            patch.annotate(Pods.FENCED, text(fence));
            setFinalizers(
                    patch,
                    Stream.concat(now.getFinalizers().stream(), Stream.of(Pods.FENCED))
                            .distinct());
        });
    }

    /** Lets the pod go, so that its controller creates a new one. */
    void remove(Pod pod) {
        if (!Pods.terminating(pod) && !pod.getSpec().getSchedulingGates().isEmpty()) {
            state.podResource(pod).delete(); // a placeholder
        }
        Patch.merge(state.podResource(pod), (now, patch) -> {
            patch.annotate(Pods.FENCED, null);
            setFinalizers(patch, now.getFinalizers().stream().filter(each -> !each.equals(Pods.FENCED)));
        });
    }

    /** A pod that is being deleted can no longer be bound to a node. Otherwise only the kubelet, or the node's removal, ends its phase. */
    private static boolean stopped(Pod pod) {
        boolean neverStarted = pod.getSpec().getNodeName() == null
                && "Pending".equals(pod.getStatus().getPhase());
        return Pods.fenced(pod) && Pods.terminating(pod) && (neverStarted || Pods.finished(pod));
    }

    private Optional<String> obstacle(Pod pod, List<Node> lost) {
        for (Node node : lost) {
            if (Pods.name(node).equals(pod.getSpec().getNodeName()) && !stopped(pod)) {
                return Optional.of("its node " + Pods.name(node)
                        + " is unreachable, and it may still be running there; " + advice(Pods.name(node)));
            }
        }
        if (Pods.terminating(pod) && !Pods.fenced(pod)) {
            return Optional.of(
                    "its pod is terminating, and the next one may be primary again; try again once it has been replaced");
        }
        // A pod that was deleted by force may run on, unknown to Kubernetes, on the node that has its volume.
        List<Node> all = lost.isEmpty() ? List.of() : state.api().nodes().list().getItems();
        List<PersistentVolume> volumes = lost.isEmpty()
                ? List.of()
                : Placement.read(state.kubernetes(), pod, all).volumes();
        return lost.stream()
                .filter(node -> volumes.stream().anyMatch(volume -> isOn(volume, node, all)))
                .findFirst()
                .map(node -> "its volume is on the unreachable node " + Pods.name(node)
                        + ", where an earlier pod may still be running; " + advice(Pods.name(node)));
    }

    private static boolean isOn(PersistentVolume volume, Node node, List<Node> all) {
        var csi = volume.getSpec().getCsi();
        return (csi != null
                        && node.getStatus().getVolumesInUse().stream()
                                .anyMatch(used -> used.endsWith("^" + csi.getVolumeHandle())))
                || (volume.getSpec().getNodeAffinity() != null
                        && all.stream()
                                .allMatch(each -> Placement.reaches(each, volume)
                                        == Pods.name(each).equals(Pods.name(node))));
    }

    /** Returns the nodes whose kubelet has stopped reporting, and that nobody has declared shut down. Empty if the worker may not read nodes. */
    private List<Node> lostNodes() {
        try {
            return state.api().nodes().list().getItems().stream()
                    .filter(node -> node.getStatus() != null
                            && node.getStatus().getConditions().stream()
                                    .anyMatch(each ->
                                            "Ready".equals(each.getType()) && "Unknown".equals(each.getStatus())))
                    .filter(node -> node.getSpec().getTaints().stream()
                            .noneMatch(taint -> taint.getKey().equals(OUT_OF_SERVICE)))
                    .toList();
        } catch (KubernetesClientException failure) {
            Faults.rethrowUnless(failure, 403);
            return List.of();
        }
    }

    private static String advice(@Nullable String node) {
        return "make sure that the machine is powered off, run 'kubectl taint node " + node + " " + OUT_OF_SERVICE
                + "=nodeshutdown:NoExecute', and try again";
    }

    private Optional<String> whyNoPlaceholder(String member) {
        try {
            state.api().resource(placeholder(member, Map.of())).dryRun().create();
            return Optional.empty();
        } catch (KubernetesClientException failure) {
            Faults.rethrowUnless(failure, 400, 403, 422);
            return Optional.of(
                    "it has no pod, and dbops cannot create one to hold its name: " + Faults.describe(failure));
        }
    }

    /** Returns a pod that takes a missing member's name. It has no volumes, and a scheduling gate keeps it from starting. */
    private Pod placeholder(String member, Map<String, String> annotations) {
        StatefulSet set = (StatefulSet) state.resource();
        PodTemplateSpec template = set.getSpec().getTemplate();
        Container first = template.getSpec().getContainers().get(0);
        return new PodBuilder()
                .withNewMetadata()
                .withName(member)
                .withNamespace(state.namespace())
                .withLabels(template.getMetadata().getLabels())
                .withAnnotations(annotations)
                .withFinalizers(Pods.FENCED)
                .withOwnerReferences(new OwnerReference(
                        set.getApiVersion(), false, true, set.getKind(), Pods.name(set), Pods.uid(set)))
                .endMetadata()
                .withNewSpec()
                .addNewSchedulingGate(Pods.FENCED)
                .withSecurityContext(template.getSpec().getSecurityContext())
                .withAutomountServiceAccountToken(false)
                .addNewContainer()
                .withName(first.getName())
                .withImage(first.getImage())
                .withResources(first.getResources())
                .withSecurityContext(first.getSecurityContext())
                .endContainer()
                .endSpec()
                .build();
    }

    private static void setFinalizers(Patch patch, Stream<String> finalizers) {
        patch.at("/metadata").set("finalizers", Payloads.json().valueToTree(finalizers.toList()));
    }

    /** Reads the reason for a fence. If it is missing or unreadable, assumes the worst: that the member has diverged from a new primary. */
    private static Fence read(Pod pod) {
        try {
            return Payloads.json().readValue(Pods.annotation(pod, Pods.FENCED).orElse(""), Fence.class);
        } catch (JsonProcessingException unreadable) {
            return new Fence("", true, "", null);
        }
    }

    private static String text(Fence fence) {
        return Payloads.json().valueToTree(fence).toString();
    }
}
