package dev.dbops.activities;

import dev.dbops.attempt.Faults;
import dev.dbops.cluster.Names;
import dev.dbops.failure.Failures;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.Pods;
import dev.dbops.kubernetes.Selectors;
import dev.dbops.spi.Site;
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

    static PermanentFailure overlapping(Site site, Pod pod) {
        List<String> names = covering(site, pod).stream().map(Pods::name).toList();
        return new PermanentFailure(Pods.name(pod) + " is covered by more than one PodDisruptionBudget"
                + (names.isEmpty() ? "" : " (" + Names.list(names) + ")")
                + ", and Kubernetes evicts no such pod" + Failures.NEXT
                + "delete all but one, or narrow their selectors; " + command(site) + " lists them");
    }

    /** @param action such as "evicting pg-1" */
    static String forbidding(Site site, Pod pod, String action) {
        return "a PodDisruptionBudget forbids " + action
                + covering(site, pod).stream()
                        .findFirst()
                        .map(budget -> " (" + Pods.name(budget) + counts(budget) + ")")
                        .orElse("")
                + Failures.NEXT + "see " + command(site)
                + ", and bring back the pods that it counts or let it allow one disruption";
    }

    private static String counts(PodDisruptionBudget budget) {
        PodDisruptionBudgetStatus status = budget.getStatus();
        return status == null || status.getDesiredHealthy() == null
                ? ""
                : ", which needs " + status.getDesiredHealthy() + " healthy pods and has " + status.getCurrentHealthy();
    }

    private static String command(Site site) {
        return "'kubectl get pdb -n " + site.namespace() + "'";
    }

    private static List<PodDisruptionBudget> covering(Site site, Pod pod) {
        try {
            return site
                    .api()
                    .policy()
                    .v1()
                    .podDisruptionBudget()
                    .inNamespace(site.namespace())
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
