package dev.dbops.workload;

import dev.dbops.component.ComponentState.Layout;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;

/** A StatefulSet's way: members are NAME-ORDINAL, and their claims VOLUME-MEMBER. */
public record Ordinals(String name, int first, List<String> volumes) implements Layout {
    /** Those of the pods that are members of the workload of this name, by ordinal. */
    public static List<Pod> among(List<Pod> pods, String name) {
        return pods.stream()
                .filter(pod -> Pods.name(pod).matches(Pattern.quote(name) + "-\\d+"))
                .sorted(Comparator.comparing(
                        Pods::name, Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder())))
                .toList();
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
