package dev.dbops.workload;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.cluster.Pending;
import dev.dbops.cluster.Workload;
import dev.dbops.component.ComponentSpec;
import dev.dbops.component.ComponentState;
import dev.dbops.engine.Storage;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.Kubernetes;
import dev.dbops.kubernetes.Lookup;
import dev.dbops.kubernetes.Patch;
import dev.dbops.kubernetes.Pods;
import dev.dbops.spi.Engine;
import dev.dbops.temporal.Payloads;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.DeploymentStatus;
import io.fabric8.kubernetes.api.model.apps.DeploymentStrategy;
import io.fabric8.kubernetes.api.model.apps.ReplicaSet;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A component that runs as a Deployment. The Deployment controller replaces the pods, which have no fixed names. */
public final class DeploymentComponent extends WorkloadComponent<Deployment> {
    private static final String REVISION = "deployment.kubernetes.io/revision";

    /** The annotation that saves a Deployment's original strategy while dbops has temporarily set it to Recreate. */
    private static final String HELD_STRATEGY = "dbops.dev/held-strategy";

    public DeploymentComponent(KubernetesClient api, ComponentSpec componentSpec, Engine engine) {
        super(api, componentSpec, engine, api.apps().deployments(), (Deployment) componentSpec.resource());
    }

    @Override
    int replicas(Deployment deployment) {
        return requireNonNullElse(deployment.getSpec().getReplicas(), 1);
    }

    @Override
    PodTemplateSpec template(Deployment deployment) {
        return deployment.getSpec().getTemplate();
    }

    @Override
    ComponentState state(Kubernetes kubernetes, ClusterRef ref, Deployment deployment, List<Pod> selected) {
        List<ReplicaSet> sets = Lookup.list(api.apps().replicaSets(), namespace, componentSpec.selector()).stream()
                .filter(set -> set.hasOwnerReferenceFor(deployment))
                .toList();
        List<Pod> pods = selected.stream()
                .filter(pod -> sets.stream().anyMatch(pod::hasOwnerReferenceFor) && !Pods.finished(pod))
                .sorted(Comparator.comparing(Pods::name))
                .toList();
        Optional<ReplicaSet> newest = sets.stream()
                .filter(set -> Pods.annotation(set, REVISION).equals(Pods.annotation(deployment, REVISION)))
                .findFirst();
        Set<String> outdated =
                Pods.namesWhere(pods, pod -> newest.isEmpty() || !pod.hasOwnerReferenceFor(newest.get()));
        Workload workload = describe(
                deployment,
                Workload.ReplacedBy.BY_DEPLOYMENT,
                traits(deployment),
                null,
                pending(deployment),
                null,
                null);
        PodSpec podSpec = template(deployment).getSpec();
        Ordinals layout = new Ordinals(Pods.name(deployment), 0, List.of());
        return new ComponentState(
                kubernetes, ref, name(), workload, deployment, podSpec, List.of(), pods, outdated, null, layout);
    }

    private Set<Workload.Trait> traits(Deployment deployment) {
        Set<Workload.Trait> traits = EnumSet.noneOf(Workload.Trait.class);
        if (recreates(deployment) || hasExclusiveVolume(deployment)) {
            traits.add(Workload.Trait.RECREATES);
        }
        if (hasExclusiveVolume(deployment)) {
            traits.add(Workload.Trait.EXCLUSIVE_VOLUME);
        }
        if (isPaused(deployment)) {
            traits.add(Workload.Trait.PAUSED);
        }
        return traits;
    }

    /** Switches a one-pod Deployment with a volume to Recreate, since a rolling update, even with maxSurge 0, can run two pods on the volume. */
    @Override
    void beforeRollout(Deployment deployment, Patch patch) {
        if (hasExclusiveVolume(deployment) && !recreates(deployment)) {
            DeploymentStrategy strategy = requireNonNullElse(
                    deployment.getSpec().getStrategy(), new DeploymentStrategy(null, "RollingUpdate"));
            patch.annotate(HELD_STRATEGY, Payloads.json().valueToTree(strategy).toString());
            patch.at("/spec/strategy").put("type", "Recreate").putNull("rollingUpdate");
        }
    }

    @Override
    public void releaseRollout() {
        edit((deployment, patch) -> Pods.annotation(deployment, HELD_STRATEGY).ifPresent(held -> {
            patch.annotate(HELD_STRATEGY, null);
            if (recreates(deployment)) { // keep a strategy that someone else set
                patch.at("/spec/strategy").setAll(readStrategy(held));
            }
        }));
    }

    @Override
    boolean keepsFields(Deployment deployment) {
        return super.keepsFields(deployment)
                || Pods.annotation(deployment, HELD_STRATEGY).isPresent();
    }

    private ObjectNode readStrategy(String held) {
        try {
            return Payloads.json().readValue(held, ObjectNode.class);
        } catch (JsonProcessingException unreadable) {
            throw new PermanentFailure("the annotation " + HELD_STRATEGY + " on " + title()
                    + " cannot be read; check that spec.strategy is what you want, then remove the annotation");
        }
    }

    private static boolean isPaused(Deployment deployment) {
        return Boolean.TRUE.equals(deployment.getSpec().getPaused());
    }

    private static boolean recreates(Deployment deployment) {
        return deployment.getSpec().getStrategy() != null
                && "Recreate".equals(deployment.getSpec().getStrategy().getType());
    }

    /** Whether the Deployment has one replica and a volume that two pods must not share. With more replicas, sharing is assumed to be intended. */
    private boolean hasExclusiveVolume(Deployment deployment) {
        return replicas(deployment) == 1
                && !Storage.declaredStateless(deployment)
                && Storage.sharesVolume(template(deployment).getSpec());
    }

    private Optional<Pending> pending(Deployment deployment) {
        DeploymentStatus status = requireNonNullElse(deployment.getStatus(), new DeploymentStatus());
        int updated = requireNonNullElse(status.getUpdatedReplicas(), 0);
        String progress = isPaused(deployment)
                ? " is paused"
                : " has updated " + updated + " of " + replicas(deployment) + " pods";
        return unobserved(deployment, status.getObservedGeneration())
                .or(() -> updated >= replicas(deployment) ? Optional.empty() : Pending.of(title() + progress));
    }
}
