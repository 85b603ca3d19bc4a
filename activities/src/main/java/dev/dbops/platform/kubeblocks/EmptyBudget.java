package dev.dbops.platform.kubeblocks;

import dev.dbops.cluster.Hazard;
import dev.dbops.cluster.HazardCode;
import dev.dbops.component.ComponentState;
import dev.dbops.kubernetes.Lookup;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.Optional;

/**
 * KubeBlocks 0.7 gives each component a PodDisruptionBudget with neither minAvailable nor maxUnavailable. Kubernetes then
 * allows no eviction at all, however healthy the members are, and KubeBlocks itself deletes pods.
 */
final class EmptyBudget {
    private EmptyBudget() {}

    /** The name of that budget, unless someone has given it a limit. */
    static Optional<String> of(ComponentState state) {
        String cluster = state.resource().getMetadata().getUid();
        try {
            return Lookup.find(
                            state.api().policy().v1().podDisruptionBudget(),
                            state.namespace(),
                            state.cluster().name() + "-" + state.component())
                    .filter(budget -> budget.hasOwnerReferenceFor(cluster)
                            && budget.getSpec().getMinAvailable() == null
                            && budget.getSpec().getMaxUnavailable() == null)
                    .map(Pods::name);
        } catch (KubernetesClientException failure) {
            if (failure.getCode() != 403) {
                throw failure;
            }
            return Optional.empty(); // a Role that was written for 0.1.0; the budget then holds
        }
    }

    static Hazard hazard(String budget) {
        return HazardCode.BUDGET_BYPASSED.of(
                "KubeBlocks' PodDisruptionBudget " + budget
                        + " sets no limit and so forbids every eviction; members are deleted instead",
                "set noCreatePDB on the component, and give it a budget of your own");
    }
}
