package dev.dbops.component;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.PodSpec;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A component's workload and pod template, which dbops inspects to recognise the database that it runs.
 *
 * @param operated whether the workload is known to be an operator's, even without an owner reference
 */
public record ComponentSpec(
        String component, HasMetadata resource, PodSpec pod, LabelSelector selector, boolean operated) {
    public ComponentSpec(String component, HasMetadata resource, PodSpec pod, LabelSelector selector) {
        this(component, resource, pod, selector, false);
    }

    public String firstContainer() {
        return pod.getContainers().get(0).getName();
    }

    /** Returns the containers that match any of the predicates, in the order of the predicates. Put the most reliable predicate first. */
    public Stream<Container> containersBy(List<Predicate<Container>> signs) {
        return signs.stream().flatMap(sign -> pod.getContainers().stream().filter(sign));
    }
}
