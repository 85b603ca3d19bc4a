package dev.dbops.revision;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import dev.dbops.failure.Refusal;
import dev.dbops.kubernetes.Patch;
import dev.dbops.kubernetes.Pods;
import dev.dbops.operation.Options;
import dev.dbops.operation.Target;
import dev.dbops.platform.Clusters;
import dev.dbops.rollout.RolloutRequest;
import dev.dbops.watch.AutoStart;
import dev.dbops.watch.Informers;
import dev.dbops.workload.StatefulSetComponent;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.apps.StatefulSetStatus;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Starts one rollout for each new revision of a StatefulSet annotated dbops.dev/rollout=auto. The workflow id names the revision, so several
 * workers start only one run. An annotation stores that id, since Temporal eventually deletes closed workflows.
 */
public final class RolloutWatcher implements AutoCloseable {
    private static final String ANNOTATION = "dbops.dev/rollout";
    private static final String LAST = "dbops.dev/last-rollout";
    private static final int LONGEST_NAME = 40;

    private final Clusters clusters;
    private final AutoStart start;
    private final Informers informers = new Informers();

    /** For each StatefulSet's UID, the last metadata.generation that was handled. */
    private final Map<String, Long> handled = new ConcurrentHashMap<>();

    /** Starts watching the StatefulSets in the worker's namespaces immediately. */
    public RolloutWatcher(Clusters clusters, AutoStart start) {
        this.clusters = clusters;
        this.start = start;
        var sets = clusters.api().apps().statefulSets();
        if (clusters.kubernetes().namespaces().isEmpty()) {
            informers.watch(sets.inAnyNamespace(), "the StatefulSets in all namespaces", this::consider, this::forget);
        }
        for (String name : clusters.kubernetes().namespaces()) {
            informers.watch(sets.inNamespace(name), "the StatefulSets in " + name, this::consider, this::forget);
        }
    }

    private void consider(StatefulSet set) {
        ObjectMeta metadata = set.getMetadata();
        if (due(set) && !metadata.getGeneration().equals(handled.get(metadata.getUid()))) {
            informers.attempt(action(set), () -> {
                startOnce(set);
                handled.put(metadata.getUid(), metadata.getGeneration());
            });
        }
    }
    /** Whether the StatefulSet is annotated dbops.dev/rollout=auto, and has outdated pods that no dbops operation is already replacing. */
    private static boolean due(StatefulSet set) {
        StatefulSetStatus status = set.getStatus();
        return Pods.hasAnnotation(set, ANNOTATION, "auto")
                && !StatefulSetComponent.held(set)
                && !set.isMarkedForDeletion()
                && set.getSpec().getReplicas() > 0
                && status != null
                && set.getMetadata().getGeneration().equals(status.getObservedGeneration())
                && requireNonNullElse(status.getUpdatedReplicas(), 0) < requireNonNullElse(status.getReplicas(), 0);
    }
    /** Starts a rollout of the StatefulSet's latest revision, unless that revision has already had one, even a failed one. */
    private void startOnce(StatefulSet set) {
        KubernetesClient api = clusters.api();
        String name = set.getStatus().getUpdateRevision();
        var revisions = api.apps().controllerRevisions().inNamespace(Pods.namespace(set));
        // Use the revision number in the workflow id: a template that is deployed again keeps its revision name, but
        // gets a new number.
        Long number = revisions.withName(name).require().getRevision();
        String id = "rollout-" + Ascii.truncate(Pods.name(set), LONGEST_NAME, "") + "-" + number + "-"
                + Pods.uid(set).substring(0, 8);
        if (Pods.hasAnnotation(set, LAST, id)) {
            return;
        }
        Target target = clusters.targetOf(set)
                .orElseThrow(
                        () -> new Refusal(
                                "the StatefulSet's cluster name is also used by another resource, which dbops finds instead; give the StatefulSet a unique app.kubernetes.io/instance label"));
        Options options = Options.DEFAULT.withReason("revision " + name + " was deployed");
        start.once(id, new RolloutRequest(target, options, name), ANNOTATION);
        Patch.merge(api.resource(set), (now, patch) -> {
            // Record the id only if this revision is still the latest, so that a slow worker does not overwrite a newer
            // rollout's id.
            if (now.getStatus().getUpdateRevision().equals(name) && !Pods.hasAnnotation(now, LAST, id)) {
                patch.annotate(LAST, id);
            }
        });
    }

    private static String action(StatefulSet set) {
        return "start the rollout of " + Pods.namespace(set) + "/" + Pods.name(set);
    }

    private void forget(StatefulSet set) {
        handled.remove(Pods.uid(set));
        informers.clearWarning(action(set));
    }

    @Override
    public void close() {
        informers.close();
    }
}
