package dev.dbops.component;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.PodSpec;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A component's workload and pod template, from which its engine is recognised. */
public record ComponentSpec(String component, HasMetadata resource, PodSpec pod, LabelSelector selector) {
    /** The name of kubectl's default container. */
    public String firstContainer() {
        return pod.getContainers().get(0).getName();
    }

    /** The containers that match any of the tests, in the order of the tests. Put the most reliable test first. */
    public Stream<Container> containersBy(List<Predicate<Container>> signs) {
        return signs.stream().flatMap(sign -> pod.getContainers().stream().filter(sign));
    }
}
