package dev.dbops.sandbox.cluster;

import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerStateBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.fabric8.kubernetes.api.model.PodStatusBuilder;
import java.util.Optional;

final class PodStatuses {
    private PodStatuses() {}

    static PodStatus running(Pod pod, boolean ready) {
        var state = new ContainerStateBuilder().withNewRunning().endRunning();
        return of(pod, "Running", ready, state);
    }

    static PodStatus waiting(Pod pod, String reason, String message) {
        return of(pod, "Pending", false, new ContainerStateBuilder().withNewWaiting(message, reason));
    }

    static PodStatus exited(Pod pod, int code) {
        var terminated = new ContainerStateBuilder().withNewTerminated().withExitCode(code);
        return of(pod, code == 0 ? "Succeeded" : "Failed", false, terminated.endTerminated());
    }

    static PodStatus unschedulable() {
        return new PodStatusBuilder()
                .withPhase("Pending")
                .addNewCondition()
                .withType("PodScheduled")
                .withStatus("False")
                .withReason("Unschedulable")
                .withMessage("0/1 nodes are available: 1 Insufficient cpu")
                .endCondition()
                .build();
    }

    /** Returns an ErrImagePull status if one of the pod's images has "missing" in its name, and empty otherwise. */
    static Optional<PodStatus> pullFailure(Pod pod) {
        return pod.getSpec().getContainers().stream()
                .map(Container::getImage)
                .filter(image -> image.contains("missing"))
                .findFirst()
                .map(image -> waiting(pod, "ErrImagePull", "failed to pull " + image + ": not found"));
    }

    private static PodStatus of(Pod pod, String phase, boolean ready, ContainerStateBuilder state) {
        PodStatusBuilder status = new PodStatusBuilder()
                .withPhase(phase)
                .withPodIP("192.0.2." + Math.floorMod(Pods.name(pod).hashCode(), 255))
                .addNewCondition()
                .withType("Ready")
                .withStatus(ready ? "True" : "False")
                .endCondition();
        for (Container container : pod.getSpec().getContainers()) {
            status.addNewContainerStatus()
                    .withName(container.getName())
                    .withImage(container.getImage())
                    .withReady(ready)
                    .withRestartCount(0)
                    .withState(state.build())
                    .endContainerStatus();
        }
        return status.build();
    }
}
