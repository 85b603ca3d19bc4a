package dev.dbops.component;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dbops.attempt.Faults;
import dev.dbops.cluster.Obstacle;
import dev.dbops.cluster.Pending;
import dev.dbops.container.Containers;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.Digests;
import dev.dbops.kubernetes.PodLogs;
import dev.dbops.kubernetes.Pods;
import dev.dbops.temporal.Payloads;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerState;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.EphemeralContainer;
import io.fabric8.kubernetes.api.model.EphemeralContainerBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.fabric8.kubernetes.api.model.VolumeMountBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Runs a script on the files of a member whose database is not running, in an ephemeral container with the database's image, user and
 * volumes. The container is named after the idempotency key, so a retry cannot run the script twice.
 */
public record DebugContainer(ComponentState state, Pod pod, String container, String key) {
    /** Ephemeral containers cannot use subPath, so a volume that the database mounts by subPath is mounted whole under this directory. */
    private static final String WHOLE_VOLUMES = "/.dbops/";

    /** If the kubelet starts the ephemeral container later than this, its script does nothing, because our safety checks are stale by then. */
    private static final Duration GOOD_FOR = Duration.ofMinutes(2);

    /** Returns the reason that an ephemeral container cannot safely change these directories, or empty if it can. Changes nothing. */
    public Optional<Obstacle> obstacle(List<String> directories) {
        if (pod.getSpec().getNodeName() == null) {
            return Obstacle.of(
                    "its pod is not scheduled on any node, so dbops cannot reach its files; if its volume is permanently lost,"
                            + " delete its PVC and its pod");
        } else if (directories.isEmpty()) {
            return Obstacle.of(
                    "the primary did not report its data directory, so dbops cannot tell which of this member's files to delete; try again once the primary is healthy");
        }
        for (String directory : directories) {
            Optional<Obstacle> shared = unlessExclusive(directory);
            if (shared.isPresent()) {
                return shared;
            }
        }
        // Dry-run the ephemeral container, so that an RBAC or admission denial shows up before anything is changed.
        try {
            add("true", List.of(), List.of("All"));
            return Optional.empty();
        } catch (KubernetesClientException failure) {
            if (!Faults.permanent(failure)) {
                throw failure;
            }
            return Obstacle.of(
                    "dbops needs an ephemeral container to delete the member's files, but " + Faults.describe(failure));
        }
    }

    /** Translates a path in the database container to the matching path in the ephemeral container. */
    public String path(String path) {
        VolumeMount mount = mountOf(path).orElse(null);
        if (mount == null || !isPartial(mount)) {
            return path;
        }
        String root = mount.getMountPath().replaceAll("/+$", "");
        return WHOLE_VOLUMES + mount.getName() + "/" + mount.getSubPath() + path.substring(root.length());
    }

    /** Starts the script in an ephemeral container. The script and its arguments appear in the pod's spec, so they must hold no secret. */
    public void start(String script, List<String> arguments) {
        add(script, arguments, List.of());
    }

    public boolean started() {
        return pod.getSpec().getEphemeralContainers().stream()
                .anyMatch(each -> each.getName().equals(name()));
    }

    /** Returns the ephemeral container's status while it is unfinished, or empty once it has succeeded. Throws if it has failed. */
    public Optional<Pending> unfinished() {
        ContainerState status = pod.getStatus().getEphemeralContainerStatuses().stream()
                .filter(each -> each.getName().equals(name()))
                .findFirst()
                .map(ContainerStatus::getState)
                .orElseGet(ContainerState::new);
        Integer exit =
                status.getTerminated() == null ? null : status.getTerminated().getExitCode();
        String title = "the container " + name() + " in " + Pods.name(pod);
        if (exit == null) {
            var waiting = status.getWaiting();
            return Pending.of(title + (waiting == null ? " has not ended" : " is in " + waiting.getReason()));
        } else if (exit != 0) {
            throw new PermanentFailure(title + " exited with " + exit + "; " + PodLogs.quote(state.api(), pod, name()));
        }
        return Optional.empty();
    }

    /** Rejects a directory on a volume that members may share, because deleting this member's files there could delete the primary's. */
    private Optional<Obstacle> unlessExclusive(String directory) {
        VolumeMount mount = mountOf(directory).orElse(null);
        Volume volume =
                mount == null ? null : Containers.volumeOf(pod.getSpec(), mount).orElse(null);
        if (mount == null || volume == null) {
            return Obstacle.of(
                    directory
                            + " is not on a volume, so there is no need to rebuild: 'dbops restart --member' replaces the pod, which empties that directory");
        } else if (mount.getSubPathExpr() != null) {
            return Obstacle.of(directory
                    + " is mounted with subPathExpr, so dbops cannot work out where its files are on the volume");
        }
        var pvc = volume.getPersistentVolumeClaim();
        boolean exclusive = volume.getEmptyDir() != null
                || volume.getEphemeral() != null
                || (pvc != null && pvc.getClaimName() != null && !usedByAnother(pvc.getClaimName()));
        String why = directory + " is on the volume " + volume.getName()
                + ", which other members may use too, so dbops will not delete files there";
        return exclusive ? Optional.empty() : Obstacle.of(why);
    }

    private boolean usedByAnother(String pvc) {
        return state.pods().stream()
                .filter(other -> !Pods.name(other).equals(Pods.name(pod)))
                .flatMap(other -> other.getSpec().getVolumes().stream())
                .map(Volume::getPersistentVolumeClaim)
                .anyMatch(source -> source != null && pvc.equals(source.getClaimName()));
    }

    private void add(String script, List<String> arguments, List<String> dryRun) {
        Container database = Pods.container(pod, container);
        String text = "[ \"$(date +%s)\" -le " + Instant.now().plus(GOOD_FOR).getEpochSecond()
                + " ] || { echo 'dbops: this ephemeral container started too late, and did nothing'; exit 1; }\n"
                + script;
        EphemeralContainer debug = new EphemeralContainerBuilder()
                .withName(name())
                .withImage(database.getImage())
                .withImagePullPolicy("IfNotPresent")
                .withSecurityContext(database.getSecurityContext())
                .withVolumeMounts(database.getVolumeMounts().stream()
                        .map(DebugContainer::whole)
                        .distinct()
                        .toList())
                .withCommand(Stream.concat(Stream.of("sh", "-c", text, "sh"), arguments.stream())
                        .map(word -> word.replace("$", "$$")) // or the kubelet would expand $(NAME)
                        .toList())
                .build();
        ObjectNode patch = JsonNodeFactory.instance.objectNode();
        patch.putObject("metadata").put("uid", pod.getMetadata().getUid());
        patch.putObject("spec")
                .putArray("ephemeralContainers")
                .add(Payloads.json().<JsonNode>valueToTree(debug));
        PatchContext context = PatchContext.of(PatchType.STRATEGIC_MERGE);
        context.setDryRun(dryRun);
        state.podResource(pod).subresource("ephemeralcontainers").patch(context, patch.toString());
    }

    private Optional<VolumeMount> mountOf(String path) {
        return Pods.mountOf(Pods.container(pod, container), path);
    }

    private static VolumeMount whole(VolumeMount mount) {
        VolumeMountBuilder whole = new VolumeMountBuilder().withName(mount.getName());
        whole.withMountPath(WHOLE_VOLUMES + mount.getName());
        return isPartial(mount) || mount.getSubPathExpr() != null ? whole.build() : mount;
    }

    private static boolean isPartial(VolumeMount mount) {
        return !requireNonNullElse(mount.getSubPath(), "").isEmpty();
    }

    private String name() {
        return "dbops-" + Digests.sha256(key).substring(0, 12);
    }
}
