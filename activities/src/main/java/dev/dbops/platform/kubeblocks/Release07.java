package dev.dbops.platform.kubeblocks;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.attempt.Faults;
import dev.dbops.attempt.Finding;
import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.component.ComponentState;
import dev.dbops.kubernetes.Lookup;
import dev.dbops.kubernetes.Patch;
import dev.dbops.kubernetes.Pods;
import dev.dbops.platform.Document;
import dev.dbops.platform.Kind;
import dev.dbops.platform.kubeblocks.ServiceList.ComponentServices;
import dev.dbops.platform.kubeblocks.Stopping.StopSnapshot;
import dev.dbops.spi.ServiceStore;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.apps.StatefulSetStatus;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.Resource;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** KubeBlocks 0.7: ClusterDefinitions, ReplicatedStateMachines, and a stop that is recorded in an annotation. */
record Release07() implements Release {
    @Override
    public String number() {
        return "0.7";
    }

    @Override
    public Kind workload() {
        return new Kind(Release.WORKLOADS, apiVersion(), "ReplicatedStateMachine");
    }

    @Override
    public Optional<Kind> component() {
        return Optional.empty();
    }

    @Override
    public Map<String, Constraint> constraints(
            KubernetesClient api, Definition definition, JsonNode template, Set<String> files) {
        return Constraint.ofTemplate(api, apps("ConfigConstraint"), "/spec/formatterConfig/format", template, files);
    }

    @Override
    public Stopping stopping() {
        return new StopSnapshot();
    }

    @Override
    public boolean hasOfflineInstances() {
        return false;
    }

    @Override
    public ServiceStore services(ClusterObject object, String component, Definition definition) {
        return new ComponentServices(object, component, definition);
    }

    @Override
    public Definition definition(ClusterObject object, Document cluster, String component) {
        return Definition.ofCluster(object, cluster, component, false);
    }

    /**
     * KubeBlocks 0.7 copies pod annotations from a ReplicatedStateMachine to its StatefulSet, but never removes them there. The StatefulSet's
     * revision decides which pods are replaced, so this removes the stale annotations and waits for the new revision.
     */
    @Override
    public void dropAbandonedAnnotations(ClusterObject object, String component, Predicate<String> keys) {
        var statefulSets =
                object.api().apps().statefulSets().inNamespace(object.ref().namespace());
        Resource<StatefulSet> resource = statefulSets.withName(object.nameOf(component));
        if (resource.get() == null) {
            return;
        }

        object.waitFor("KubeBlocks to reconcile the rollback", object.resourceOf(workload(), component))
                .until(() -> {
                    Document machine = object.workload(component).orElse(null);
                    if (machine == null) {
                        return Finding.found(true);
                    } else if (!machine.observed()) {
                        // Wait until KubeBlocks has seen the rollback, or it would copy the stale annotations back.
                        return Finding.notYet("KubeBlocks has not seen the change to " + machine.name());
                    }
                    Set<String> kept =
                            ClusterObject.templateAnnotations(machine).keySet();
                    StatefulSet set = Patch.merge(resource, (current, patch) -> {
                        ObjectMeta template = current.getSpec().getTemplate().getMetadata();
                        for (String key : template.getAnnotations().keySet()) {
                            if (keys.test(key) && !kept.contains(key)) {
                                patch.at("/spec/template/metadata/annotations").putNull(key);
                            }
                        }
                    });
                    StatefulSetStatus status = set.getStatus();
                    boolean followed = set.getMetadata().getGeneration().equals(status.getObservedGeneration())
                            && machine.text("/status/updateRevision").equals(status.getUpdateRevision());
                    return followed
                            ? Finding.found(true)
                            : Finding.notYet(machine.name() + " is still at the revision that was rolled back");
                });
    }

    /**
     * KubeBlocks 0.7 gives each component a PodDisruptionBudget with neither minAvailable nor maxUnavailable. Kubernetes then
     * refuses every eviction, however healthy the members are. KubeBlocks itself deletes pods instead. Returns the name of that
     * PodDisruptionBudget, unless someone has set a limit in it.
     */
    static Optional<String> emptyDisruptionBudget(ComponentState state) {
        String cluster = Pods.uid(state.resource());
        String name = state.cluster().name() + "-" + state.component();
        try {
            return Lookup.find(state.api().policy().v1().podDisruptionBudget(), state.namespace(), name)
                    .filter(budget -> budget.hasOwnerReferenceFor(cluster)
                            && budget.getSpec().getMinAvailable() == null
                            && budget.getSpec().getMaxUnavailable() == null)
                    .map(Pods::name);
        } catch (KubernetesClientException failure) {
            Faults.rethrowUnless(failure, 403);
            // The Role from dbops 0.1.0 may not read PodDisruptionBudgets. Assume that the budget is an ordinary one.
            return Optional.empty();
        }
    }

    static Hazard bypassing(String budget) {
        return HazardCode.BUDGET_BYPASSED.of(
                "KubeBlocks' PodDisruptionBudget " + budget
                        + " sets no limit and so forbids every eviction; members are deleted instead",
                "set noCreatePDB on the component, and give it a PodDisruptionBudget of your own");
    }
}
