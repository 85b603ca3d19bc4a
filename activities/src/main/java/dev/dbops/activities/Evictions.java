package dev.dbops.activities;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Member;
import dev.dbops.kubernetes.Pods;
import dev.dbops.spi.Engine;
import dev.dbops.spi.Site;
import io.fabric8.kubernetes.api.model.DeleteOptionsBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.policy.v1.EvictionBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Takes pods down. */
final class Evictions {
    private static final long USUAL_GRACE_SECONDS = 30;

    private Evictions() {}

    /** Returns what stopped it, if anything. */
    static Optional<String> evict(Site site, Engine engine, Component component, List<Member> members) {
        for (Member member : members) {
            Pod pod = site.pod(member.pod());
            try {
                if (evict(site, pod, List.of())) {
                    continue;
                } else if (serves(component, member) && !engine.hasEmptyBudget(site)) {
                    return Optional.of("a PodDisruptionBudget forbids evicting " + member.name());
                }
                // A budget that is already broken protects even the pod that broke it, and would keep the database
                // down.
                site.api()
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

    /** Whether the disruption budgets would let it go. */
    static boolean allowed(Site site, Pod pod) {
        return evict(site, pod, List.of("All"));
    }

    private static boolean serves(Component component, Member member) {
        return member.ready()
                || member.replicating()
                || (member.leads() && component.members().size() > 1);
    }

    /** With no grace period a pod is forgotten at once, and its successor can start on the volume while it still runs. */
    private static @Nullable Long grace(Pod pod) {
        return Objects.equals(pod.getSpec().getTerminationGracePeriodSeconds(), 0L) ? USUAL_GRACE_SECONDS : null;
    }

    private static boolean evict(Site site, Pod pod, List<String> dryRun) {
        String namespace = site.namespace();
        return site.api()
                .pods()
                .inNamespace(namespace)
                .withName(Pods.name(pod))
                .evict(new EvictionBuilder()
                        .withNewMetadata()
                        .withNamespace(namespace)
                        .withName(Pods.name(pod))
                        .endMetadata()
                        .withDeleteOptions(new DeleteOptionsBuilder()
                                .withDryRun(dryRun)
                                .withGracePeriodSeconds(grace(pod))
                                .withNewPreconditions()
                                .withUid(pod.getMetadata().getUid())
                                .endPreconditions()
                                .build())
                        .build());
    }
}
