package dev.dbops.isolation;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import dev.dbops.copy.Copy;
import dev.dbops.kubernetes.Pods;
import dev.dbops.kubernetes.Selectors;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.api.model.policy.v1.PodDisruptionBudget;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The objects around a source that could take a copy for their own, or lead it to the source. It leaves out the copy's own objects.
 *
 * @param selectors the pod selectors of the Services, PodDisruptionBudgets and workloads, by the object's kind and name
 */
public record Namespace(
        String name,
        List<Service> services,
        Map<String, LabelSelector> selectors,
        List<NetworkPolicy> policies,
        Reader reader) {
    /** Reads one object of the namespace. */
    public interface Reader {
        Optional<HasMetadata> find(Class<? extends HasMetadata> kind, String name);
    }

    public static Namespace around(KubernetesClient api, Copy copy) {
        String name = copy.namespace();
        String others = Copy.LABEL + "!=" + copy.id();
        List<HasMetadata> objects = Stream.of(
                        NetworkPolicy.class,
                        Service.class,
                        PodDisruptionBudget.class,
                        StatefulSet.class,
                        Deployment.class)
                .<HasMetadata>flatMap(kind ->
                        api.resources(kind).inNamespace(name).withLabelSelector(others).list().getItems().stream())
                .toList();
        return of(
                name,
                objects,
                (kind, object) -> Optional.ofNullable(
                        api.resources(kind).inNamespace(name).withName(object).get()));
    }

    static Namespace of(String name, List<HasMetadata> objects, Reader reader) {
        Map<String, LabelSelector> selectors = new TreeMap<>();
        objects.forEach(object ->
                Optional.ofNullable(selector(object)).ifPresent(found -> selectors.put(title(object), found)));
        return new Namespace(
                name,
                ImmutableList.copyOf(Iterables.filter(objects, Service.class)),
                selectors,
                ImmutableList.copyOf(Iterables.filter(objects, NetworkPolicy.class)),
                reader);
    }

    /** An empty selector matches every pod, except in a Service. */
    private static @Nullable LabelSelector selector(HasMetadata object) {
        if (object instanceof Service service) {
            return service.getSpec().getSelector().isEmpty()
                    ? null
                    : new LabelSelector(List.of(), service.getSpec().getSelector());
        } else if (object instanceof PodDisruptionBudget budget) {
            return budget.getSpec().getSelector();
        } else if (object instanceof StatefulSet set) {
            return set.getSpec().getSelector();
        }
        return object instanceof Deployment deployment ? deployment.getSpec().getSelector() : null;
    }

    public static String title(HasMetadata object) {
        return object.getKind() + " " + Pods.name(object);
    }

    public static boolean selects(@Nullable LabelSelector selector, Map<String, String> labels) {
        return Selectors.matches(
                selector,
                new PodBuilder()
                        .withNewMetadata()
                        .withLabels(labels)
                        .endMetadata()
                        .build());
    }

    public <T extends HasMetadata> Optional<T> find(Class<T> kind, String object) {
        return reader.find(kind, object).map(kind::cast);
    }

    /** Returns the first object that would count a pod with these labels among its own. */
    public Optional<Map.Entry<String, LabelSelector>> claimant(Map<String, String> labels) {
        return selectors.entrySet().stream()
                .filter(each -> selects(each.getValue(), labels))
                .findFirst();
    }
}
