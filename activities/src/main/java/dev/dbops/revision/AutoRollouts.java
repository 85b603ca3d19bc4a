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
import dev.dbops.workload.StatefulSetComponent;
import io.fabric8.kubernetes.api.model.apps.ControllerRevision;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.apps.StatefulSetStatus;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Optional;

/**
 * Starts one rollout for each new revision of a StatefulSet that asks for it. The workflow's id names the revision, so several
 * workers start one run. An annotation then keeps that id, since Temporal forgets it in time.
 */
public final class AutoRollouts {
    private static final String ANNOTATION = "dbops.dev/rollout";
    private static final String LAST = "dbops.dev/last-rollout";
    private static final int LONGEST_NAME = 40;

    private final Clusters clusters;
    private final AutoStart start;

    public AutoRollouts(Clusters clusters, AutoStart start) {
        this.clusters = clusters;
        this.start = start;
    }

    /** Whether it asks for rollouts, and has pods that predate a template which no operation of dbops is bringing in. */
    public static boolean due(StatefulSet set) {
        StatefulSetStatus status = set.getStatus();
        return Pods.annotation(set, ANNOTATION).filter("auto"::equals).isPresent()
                && !StatefulSetComponent.held(set)
                && !set.isMarkedForDeletion()
                && set.getSpec().getReplicas() > 0
                && status != null
                && set.getMetadata().getGeneration().equals(status.getObservedGeneration())
                && requireNonNullElse(status.getUpdatedReplicas(), 0) < requireNonNullElse(status.getReplicas(), 0);
    }

    /** Does nothing if this revision has had its rollout, however that ended. */
    public void startOnce(StatefulSet set) {
        KubernetesClient api = clusters.kubernetes().api();
        String name = set.getStatus().getUpdateRevision();
        ControllerRevision revision = api.apps()
                .controllerRevisions()
                .inNamespace(set.getMetadata().getNamespace())
                .withName(name)
                .require();
        // A template that returns keeps its name but gets a new number.
        String id = "rollout-" + Ascii.truncate(Pods.name(set), LONGEST_NAME, "") + "-" + revision.getRevision() + "-"
                + set.getMetadata().getUid().substring(0, 8);
        if (Pods.annotation(set, LAST).equals(Optional.of(id))) {
            return;
        }
        Target target =
                clusters.targetOf(set).orElseThrow(() -> new Refusal("its cluster's name belongs to another resource"));
        start.once(
                id,
                new RolloutRequest(target, Options.DEFAULT.withReason("revision " + name + " was deployed"), name),
                ANNOTATION);
        Patch.merge(api.resource(set), (now, patch) -> {
            // A worker that is behind must not put an older id over a newer.
            if (now.getStatus().getUpdateRevision().equals(name)
                    && !Pods.annotation(now, LAST).equals(Optional.of(id))) {
                patch.annotate(LAST, id);
            }
        });
    }
}
