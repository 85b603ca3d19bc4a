package dev.dbops.activities;

import dev.dbops.attempt.Faults;
import dev.dbops.cluster.Component;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Names;
import dev.dbops.cluster.Pending;
import dev.dbops.component.ComponentState;
import dev.dbops.failure.Failures;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.Patch;
import dev.dbops.kubernetes.Pods;
import dev.dbops.kubernetes.Selectors;
import dev.dbops.spi.Engine;
import io.fabric8.kubernetes.api.model.DeleteOptionsBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.policy.v1.Eviction;
import io.fabric8.kubernetes.api.model.policy.v1.EvictionBuilder;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudgetStatus;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Evicts pods. If an eviction is refused, the message names the PodDisruptionBudget responsible, provided that the worker may list them. */
public final class Evictions {
    private Evictions() {}

    /** What the eviction API answered. */
    private enum Verdict {
        ALLOWED,
        FORBIDDEN,
        OVERLAPPING_BUDGETS
    }

    /** Evicts the members' pods in order. Returns the reason that an eviction was blocked, or empty if all were evicted. */
    static Optional<Pending> evict(ComponentState state, Engine engine, Component component, List<Member> members) {
        for (Member member : members) {
            Pod pod = state.requirePod(member.pod());
            Long grace = Shutdowns.grace(state, engine, pod);
            try {
                Verdict verdict = evict(state, pod, grace, List.of());
                if (verdict == Verdict.ALLOWED) {
                    continue;
                } else if (serves(component, member)
                        && (verdict == Verdict.OVERLAPPING_BUDGETS || !engine.hasEmptyDisruptionBudget(state))) {
                    return obstacle(verdict, state, pod, "evicting " + member.name());
                }
                // Delete the pod instead: it is not serving, so a PodDisruptionBudget must not block its repair,
                // or the budget is the one that KubeBlocks 0.7 creates with no limit, which forbids every eviction.
                Patch.deleteIfUnchanged(state.api(), pod);
            } catch (KubernetesClientException failure) {
                Faults.rethrowUnless(failure, 404, 409);
                return Pending.of(member.name() + " changed as it was being evicted");
            }
        }
        return Optional.empty();
    }

    /** Tries the eviction as a dry run, and returns the reason that a PodDisruptionBudget forbids it, or empty if it is allowed. */
    public static Optional<Pending> whyForbidden(ComponentState state, Pod pod) {
        return obstacle(evict(state, pod, null, List.of("All")), state, pod, "taking " + Pods.name(pod) + " down");
    }

    private static Optional<Pending> obstacle(Verdict verdict, ComponentState state, Pod pod, String action) {
        return switch (verdict) {
            case ALLOWED -> Optional.empty();
            case FORBIDDEN -> Pending.of(forbidding(state, pod, action));
            case OVERLAPPING_BUDGETS -> throw overlapping(state, pod);
        };
    }

    private static boolean serves(Component component, Member member) {
        return member.ready()
                || member.replicating()
                || (member.leads() && component.members().size() > 1);
    }

    private static Verdict evict(ComponentState state, Pod pod, @Nullable Long grace, List<String> dryRun) {
        Eviction eviction = new EvictionBuilder()
                .withNewMetadata()
                .withNamespace(state.namespace())
                .withName(Pods.name(pod))
                .addToAnnotations(Pods.OWN_EVICTION, "true")
                .endMetadata()
                .withDeleteOptions(new DeleteOptionsBuilder()
                        .withDryRun(dryRun)
                        .withGracePeriodSeconds(grace)
                        .withNewPreconditions()
                        .withUid(Pods.uid(pod))
                        .endPreconditions()
                        .build())
                .build();
        try {
            var pods = state.api().pods().inNamespace(state.namespace());
            return pods.withName(Pods.name(pod)).evict(eviction) ? Verdict.ALLOWED : Verdict.FORBIDDEN;
        } catch (KubernetesClientException failure) {
            // The API server reports overlapping PodDisruptionBudgets as 500, which looks transient but is not.
            if (failure.getCode() != 500 || !Faults.describe(failure).contains("more than one PodDisruptionBudget")) {
                throw failure;
            }
            return Verdict.OVERLAPPING_BUDGETS;
        }
    }

    private static PermanentFailure overlapping(ComponentState state, Pod pod) {
        List<String> names = Pods.names(covering(state, pod));
        return new PermanentFailure(Pods.name(pod) + " is covered by more than one PodDisruptionBudget"
                + (names.isEmpty() ? "" : " (" + Names.list(names) + ")")
                + ", so Kubernetes refuses to evict it" + Failures.NEXT
                + "delete all but one, or narrow their selectors; " + command(state) + " lists them");
    }

    /** Builds the message for an eviction that a PodDisruptionBudget forbids. {@code action} is a phrase such as "evicting pg-1". */
    private static String forbidding(ComponentState state, Pod pod, String action) {
        List<PodDisruptionBudget> budgets = covering(state, pod);
        String which = budgets.isEmpty() ? "" : " (" + Pods.name(budgets.get(0)) + counts(budgets.get(0)) + ")";
        return "a PodDisruptionBudget forbids " + action + which + Failures.NEXT + "see " + command(state)
                + ", and either fix the unhealthy pods that the PodDisruptionBudget covers or change it to allow one disruption";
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
            var budgets = state.api().policy().v1().podDisruptionBudget();
            return budgets.inNamespace(state.namespace()).list().getItems().stream()
                    .filter(budget -> Selectors.matches(budget.getSpec().getSelector(), pod))
                    .toList();
        } catch (KubernetesClientException failure) {
            Faults.rethrowUnless(failure, 403);
            return List.of();
        }
    }
}
