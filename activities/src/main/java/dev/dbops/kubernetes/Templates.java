package dev.dbops.kubernetes;

import static java.util.Objects.requireNonNullElse;

import dev.dbops.cluster.Resources;
import dev.dbops.cluster.Template;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Extracts the parts of a pod template that are safe to put in Temporal's workflow history: images and resources. */
public final class Templates {
    private Templates() {}

    public static Template of(PodSpec pod, @Nullable String serviceVersion) {
        return new Template(specs(pod.getContainers()), serviceVersion, specs(pod.getInitContainers()));
    }

    private static List<Template.ContainerSpec> specs(List<Container> containers) {
        return containers.stream()
                .map(each -> new Template.ContainerSpec(
                        each.getName(), requireNonNullElse(each.getImage(), ""), resources(each.getResources())))
                .toList();
    }

    public static Resources resources(@Nullable ResourceRequirements resources) {
        return resources == null
                ? new Resources(Map.of(), Map.of())
                : new Resources(amounts(resources.getRequests()), amounts(resources.getLimits()));
    }

    private static Map<String, String> amounts(@Nullable Map<String, Quantity> quantities) {
        Map<String, String> amounts = new TreeMap<>();
        if (quantities != null) {
            quantities.forEach((name, quantity) -> amounts.put(name, quantity.toString()));
        }
        return amounts;
    }
}
