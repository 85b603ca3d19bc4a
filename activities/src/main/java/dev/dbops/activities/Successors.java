package dev.dbops.activities;

import dev.dbops.cluster.Component;
import dev.dbops.cluster.Member;
import dev.dbops.cluster.Workload;
import dev.dbops.kubernetes.Pods;
import dev.dbops.platform.LiveComponent;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;

/** Who stands in the place of members that may have been replaced. */
final class Successors {
    private Successors() {}

    /** A Deployment's evicted pod comes back under another name, so once it has its count again the newest pod stands for it. */
    static List<Member> of(LiveComponent.Look look, List<String> names) {
        Component component = look.component();
        Workload workload = component.workload();
        boolean renamed = workload.rollout() == Workload.ReplacedBy.BY_DBOPS
                && look.state().expected().isEmpty()
                && component.members().size() >= workload.replicas();
        Iterator<Member> newest = look.state().pods().stream()
                .filter(pod -> renamed && !names.contains(Pods.name(pod)))
                .sorted(Comparator.comparing(
                                (Pod pod) -> String.valueOf(pod.getMetadata().getCreationTimestamp()))
                        .reversed()
                        .thenComparing(Pods::ready))
                .flatMap(pod -> component.member(Pods.name(pod)).stream())
                .iterator();
        return names.stream()
                .map(name ->
                        component.member(name).orElseGet(() -> newest.hasNext() ? newest.next() : Member.absent(name)))
                .toList();
    }
}
