package dev.dbops.activities;

import dev.dbops.attempt.Faults;
import dev.dbops.cluster.Names;
import dev.dbops.component.ComponentState;
import dev.dbops.failure.Failures;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.Pods;
import dev.dbops.kubernetes.Selectors;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudgetStatus;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.List;

/** Names the PodDisruptionBudgets behind a refused eviction, where the worker may list them. */
final class DisruptionBudgets {
    private DisruptionBudgets() {}

    /** The API server answers 500, as if it were a passing fault. */
    static boolean overlap(KubernetesClientException failure) {
        return failure.getCode() == 500 && Faults.describe(failure).contains("more than one PodDisruptionBudget");
    }

    static PermanentFailure overlapping(ComponentState state, Pod pod) {
        List<String> names = covering(state, pod).stream().map(Pods::name).toList();
        return new PermanentFailure(Pods.name(pod) + " is covered by more than one PodDisruptionBudget"
                + (names.isEmpty() ? "" : " (" + Names.list(names) + ")")
                + ", and Kubernetes evicts no such pod" + Failures.NEXT
                + "delete all but one, or narrow their selectors; " + command(state) + " lists them");
    }

    /** @param action such as "evicting pg-1" */
    static String forbidding(ComponentState state, Pod pod, String action) {
        return "a PodDisruptionBudget forbids " + action
                + covering(state, pod).stream()
                        .findFirst()
                        .map(budget -> " (" + Pods.name(budget) + counts(budget) + ")")
                        .orElse("")
                + Failures.NEXT + "see " + command(state)
                + ", and bring back the pods that it counts or let it allow one disruption";
    }

    private static String counts(PodDisruptionBudget budget) {
        PodDisruptionBudgetStatus status = budget.getStatus();
        return status == null || status.getDesiredHealthy() == null
                ? ""
                : ", which needs " + status.getDesiredHealthy() + " healthy pods and has " + status.getCurrentHealthy();
    }

    private static String command(ComponentState state) {
        return "'kubectl get pdb -n " + state.namespace() + "'";
    }

    private static List<PodDisruptionBudget> covering(ComponentState state, Pod pod) {
        try {
            return state
                    .api()
                    .policy()
                    .v1()
                    .podDisruptionBudget()
                    .inNamespace(state.namespace())
                    .list()
                    .getItems()
                    .stream()
                    .filter(budget -> Selectors.takes(budget.getSpec().getSelector(), pod))
                    .toList();
        } catch (KubernetesClientException failure) {
            if (!Faults.hasCode(failure, 403)) {
                throw failure;
            }
            return List.of();
        }
    }
}
