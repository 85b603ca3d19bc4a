package dev.dbops.component;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dbops.attempt.Faults;
import dev.dbops.cluster.Obstacle;
import dev.dbops.cluster.Pending;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.Digests;
import dev.dbops.kubernetes.PodLogs;
import dev.dbops.kubernetes.Pods;
import dev.dbops.temporal.Payloads;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerState;
import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.EphemeralContainer;
import io.fabric8.kubernetes.api.model.EphemeralContainerBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.fabric8.kubernetes.api.model.VolumeMountBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.PodResource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Runs a script on the files of a member whose database cannot: in an ephemeral container of its pod, with that database's
 * image, user and volumes. The container is named for the key, and Kubernetes runs one only once.
 */
public record DebugContainer(ComponentState state, Pod pod, String container, String key) {
    /** An ephemeral container may mount no part of a volume, so it gets the whole of such a one here. */
    private static final String WHOLE_VOLUMES = "/.dbops/";

    /** A script that a stalled kubelet starts later than this acts on a stale decision, and so does nothing. */
    private static final Duration GOOD_FOR = Duration.ofMinutes(2);

    /** Why no script may change these directories of the database's container. */
    public Optional<Obstacle> obstacle(List<String> directories) {
        if (pod.getSpec().getNodeName() == null) {
            return Obstacle.of("its pod has no node, so its files cannot be reached; if its volume is lost for good,"
                    + " delete its claim and its pod");
        } else if (directories.isEmpty()) {
            return Obstacle.of("the primary did not say where the data is kept");
        }
        return directories.stream()
                .flatMap(directory -> notItsOwn(directory).stream())
                .findFirst()
                .or(this::objection)
                .map(Obstacle::new);
    }

    /** A path of the database's container, as a script finds it. */
    public String path(String path) {
        return mountOf(path)
                .filter(DebugContainer::isPartial)
                .map(mount -> WHOLE_VOLUMES + mount.getName() + "/" + mount.getSubPath()
                        + path.substring(root(mount).length()))
                .orElse(path);
    }

    /** The script and its arguments show in the pod's spec, so they must hold no secret. */
    public void start(String script, List<String> arguments) {
        add(script, arguments, List.of());
    }

    public boolean started() {
        return pod.getSpec().getEphemeralContainers().stream()
                .anyMatch(each -> each.getName().equals(name()));
    }

    /** What is still awaited, until the script has ended well. Fails with its errors if it has not. */
    public Optional<Pending> unfinished() {
        Optional<ContainerState> status = pod.getStatus().getEphemeralContainerStatuses().stream()
                .filter(each -> each.getName().equals(name()))
                .findFirst()
                .map(ContainerStatus::getState);
        Optional<Integer> exit = status.map(ContainerState::getTerminated).map(ContainerStateTerminated::getExitCode);
        String title = "the container " + name() + " in " + Pods.name(pod);
        if (exit.isEmpty()) {
            return Pending.of(title
                    + status.map(ContainerState::getWaiting)
                            .map(waiting -> " is in " + waiting.getReason())
                            .orElse(" has not ended"));
        } else if (exit.get() != 0) {
            throw new PermanentFailure(
                    title + " exited with " + exit.get() + "; " + PodLogs.quote(state.api(), pod, name()));
        }
        return Optional.empty();
    }

    /** The directory is known from the primary, so on a volume that members share it could be the primary's very files. */
    private Optional<String> notItsOwn(String directory) {
        Optional<VolumeMount> mount = mountOf(directory);
        Optional<Volume> volume = mount.flatMap(found -> pod.getSpec().getVolumes().stream()
                .filter(each -> each.getName().equals(found.getName()))
                .findFirst());
        if (volume.isEmpty()) {
            return Optional.of(directory + " is on no volume, so dbops restart --member empties it");
        } else if (mount.get().getSubPathExpr() != null) {
            return Optional.of(directory + " is mounted by subPathExpr, which dbops does not follow");
        }
        boolean own = volume.get().getEmptyDir() != null
                || volume.get().getEphemeral() != null
                || claimOf(volume.get()).filter(claim -> !usedByAnother(claim)).isPresent();
        return own
                ? Optional.empty()
                : Optional.of(directory + " is on the volume " + volume.get().getName()
                        + ", which other members may use too");
    }

    private boolean usedByAnother(String claim) {
        return state.pods().stream()
                .filter(other -> !Pods.name(other).equals(Pods.name(pod)))
                .flatMap(other -> other.getSpec().getVolumes().stream())
                .anyMatch(volume -> claimOf(volume).equals(Optional.of(claim)));
    }

    private static Optional<String> claimOf(Volume volume) {
        return Optional.ofNullable(volume.getPersistentVolumeClaim()).map(claim -> claim.getClaimName());
    }

    /** A missing right or an admission policy must show before anything is changed. */
    private Optional<String> objection() {
        try {
            add("true", List.of(), List.of("All"));
            return Optional.empty();
        } catch (KubernetesClientException failure) {
            if (!Faults.permanent(failure)) {
                throw failure;
            }
            return Optional.of("its files are reached through an ephemeral container, but " + Faults.describe(failure));
        }
    }

    private void add(String script, List<String> arguments, List<String> dryRun) {
        Container database = Pods.container(pod, container);
        String text = "[ \"$(date +%s)\" -le " + Instant.now().plus(GOOD_FOR).getEpochSecond()
                + " ] || { echo 'dbops: it started too late, and did nothing'; exit 1; }\n" + script;
        EphemeralContainer bench = new EphemeralContainerBuilder()
                .withName(name())
                .withImage(database.getImage())
                .withImagePullPolicy("IfNotPresent")
                .withSecurityContext(database.getSecurityContext())
                .withVolumeMounts(database.getVolumeMounts().stream()
                        .map(DebugContainer::whole)
                        .distinct()
                        .toList())
                .withCommand(Stream.concat(Stream.of("sh", "-c", text, "sh"), arguments.stream())
                        .map(word -> word.replace("$", "$$")) // or the kubelet would expand it
                        .toList())
                .build();
        ObjectNode patch = JsonNodeFactory.instance.objectNode();
        patch.putObject("metadata").put("uid", pod.getMetadata().getUid());
        patch.putObject("spec")
                .putArray("ephemeralContainers")
                .add(Payloads.json().<JsonNode>valueToTree(bench));
        PatchContext context = PatchContext.of(PatchType.STRATEGIC_MERGE);
        context.setDryRun(dryRun);
        resource().subresource("ephemeralcontainers").patch(context, patch.toString());
    }

    private Optional<VolumeMount> mountOf(String path) {
        return Pods.mountOf(Pods.container(pod, container), path);
    }

    private static VolumeMount whole(VolumeMount mount) {
        return isPartial(mount) || mount.getSubPathExpr() != null
                ? new VolumeMountBuilder()
                        .withName(mount.getName())
                        .withMountPath(WHOLE_VOLUMES + mount.getName())
                        .build()
                : mount;
    }

    private static boolean isPartial(VolumeMount mount) {
        return !requireNonNullElse(mount.getSubPath(), "").isEmpty();
    }

    private static String root(VolumeMount mount) {
        return mount.getMountPath().replaceAll("/+$", "");
    }

    private PodResource resource() {
        return state.api().pods().inNamespace(state.namespace()).withName(Pods.name(pod));
    }

    private String name() {
        return "dbops-" + Digests.sha256(key).substring(0, 12);
    }
}
