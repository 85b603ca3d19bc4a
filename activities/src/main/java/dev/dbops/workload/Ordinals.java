package dev.dbops.workload;

import dev.dbops.component.ComponentState.Layout;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;

/** StatefulSet naming: members are NAME-ORDINAL, and their PVCs are VOLUME-MEMBER. */
public record Ordinals(String name, int first, List<String> volumes) implements Layout {
    /** Returns the pods that are members of the named workload, sorted by ordinal. */
    public static List<Pod> among(List<Pod> pods, String name) {
        return pods.stream()
                .filter(pod -> Pods.name(pod).matches(Pattern.quote(name) + "-\\d+"))
                .sorted(Comparator.comparing(
                        Pods::name, Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder())))
                .toList();
    }

    /** Whether the pod's controller-revision-hash label differs from the given revision. Returns false if the pod has no such label. */
    public static boolean hasOtherRevision(Pod pod, String revision) {
        return !Pods.label(pod, "controller-revision-hash").orElse(revision).equals(revision);
    }

    @Override
    public String member(int index) {
        return name + "-" + (first + index);
    }

    @Override
    public String claim(String volume, String member) {
        return volume + "-" + member;
    }
}
