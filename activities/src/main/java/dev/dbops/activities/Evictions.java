package dev.dbops.activities;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Member;
import dev.dbops.component.ComponentState;
import dev.dbops.kubernetes.Pods;
import dev.dbops.spi.Engine;
import io.fabric8.kubernetes.api.model.DeleteOptionsBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.policy.v1.Eviction;
import io.fabric8.kubernetes.api.model.policy.v1.EvictionBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Takes pods down. */
final class Evictions {
    private Evictions() {}

    /** What the eviction API answered. */
    private enum Verdict {
        ALLOWED,
        FORBIDDEN,
        OVERLAPPING_BUDGETS
    }

    /** Returns what stopped it, if anything. */
    static Optional<String> evict(ComponentState state, Engine engine, Component component, List<Member> members) {
        for (Member member : members) {
            Pod pod = state.requirePod(member.pod());
            Long grace = Shutdowns.grace(state, engine, pod);
            try {
                Verdict verdict = evict(state, pod, grace, List.of());
                if (verdict == Verdict.ALLOWED) {
                    continue;
                } else if (serves(component, member)
                        && (verdict == Verdict.OVERLAPPING_BUDGETS || !engine.hasEmptyBudget(state))) {
                    return obstacle(verdict, state, pod, "evicting " + member.name());
                }
                // A budget that is already broken protects even the pod that broke it, and would keep the database
                // down.
                state.api()
                        .resource(pod)
                        .lockResourceVersion(pod.getMetadata().getResourceVersion())
                        .delete();
            } catch (KubernetesClientException failure) {
                if (failure.getCode() != 404 && failure.getCode() != 409) {
                    throw failure;
                }
                return Optional.of(member.name() + " changed as it was being evicted");
            }
        }
        return Optional.empty();
    }

    /** Why the PodDisruptionBudgets would not let it go, if they would not. */
    static Optional<String> whyForbidden(ComponentState state, Pod pod) {
        return obstacle(evict(state, pod, null, List.of("All")), state, pod, "taking " + Pods.name(pod) + " down");
    }

    private static Optional<String> obstacle(Verdict verdict, ComponentState state, Pod pod, String action) {
        return switch (verdict) {
            case ALLOWED -> Optional.empty();
            case FORBIDDEN -> Optional.of(DisruptionBudgets.forbidding(state, pod, action));
            case OVERLAPPING_BUDGETS -> throw DisruptionBudgets.overlapping(state, pod);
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
                .endMetadata()
                .withDeleteOptions(new DeleteOptionsBuilder()
                        .withDryRun(dryRun)
                        .withGracePeriodSeconds(grace)
                        .withNewPreconditions()
                        .withUid(pod.getMetadata().getUid())
                        .endPreconditions()
                        .build())
                .build();
        try {
            return state.api()
                            .pods()
                            .inNamespace(state.namespace())
                            .withName(Pods.name(pod))
                            .evict(eviction)
                    ? Verdict.ALLOWED
                    : Verdict.FORBIDDEN;
        } catch (KubernetesClientException failure) {
            if (!DisruptionBudgets.overlap(failure)) {
                throw failure;
            }
            return Verdict.OVERLAPPING_BUDGETS;
        }
    }
}
