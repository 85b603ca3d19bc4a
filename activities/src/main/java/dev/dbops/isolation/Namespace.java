package dev.dbops.isolation;

import dev.dbops.copy.Copy;
import dev.dbops.kubernetes.Lookup;
import dev.dbops.kubernetes.Pods;
import dev.dbops.kubernetes.Selectors;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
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
        List<Service> services = Lookup.list(api.services(), name, others);
        Map<String, LabelSelector> selectors = new TreeMap<>();
        services.stream()
                .filter(service -> !service.getSpec().getSelector().isEmpty())
                .forEach(service -> selectors.put(
                        title(service),
                        new LabelSelector(List.of(), service.getSpec().getSelector())));
        Lookup.list(api.policy().v1().podDisruptionBudget(), name, others)
                .forEach(budget -> selectors.put(title(budget), budget.getSpec().getSelector()));
        Lookup.list(api.apps().statefulSets(), name, others)
                .forEach(set -> selectors.put(title(set), set.getSpec().getSelector()));
        Lookup.list(api.apps().deployments(), name, others)
                .forEach(each -> selectors.put(title(each), each.getSpec().getSelector()));
        return new Namespace(
                name,
                services,
                selectors,
                Lookup.list(api.network().v1().networkPolicies(), name, others),
                (kind, object) -> Optional.ofNullable(
                        api.resources(kind).inNamespace(name).withName(object).get()));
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
