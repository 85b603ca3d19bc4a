package dev.dbops.platform;

import dev.dbops.kubernetes.Lookup;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.apps.DeploymentBuilder;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.api.model.apps.StatefulSetBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Lists StatefulSets and Deployments with only their metadata, their selector and their pods' metadata, which is enough to tell their cluster. Thousands of
 * whole ones would not fit in a worker's memory.
 */
public final class WorkloadSummaries {
    private WorkloadSummaries() {}

    /** Lists the StatefulSets and then the Deployments that match the label selector. A null namespace means all namespaces. */
    public static List<HasMetadata> list(KubernetesClient api, @Nullable String namespace, String selector) {
        return list(api, namespace, selector, whole -> {});
    }

    /** Also shows each workload to {@code visitor} while it is still whole. */
    public static List<HasMetadata> list(
            KubernetesClient api, @Nullable String namespace, String selector, Consumer<HasMetadata> visitor) {
        List<HasMetadata> found = new ArrayList<>();
        Consumer<HasMetadata> keep = visitor.andThen(whole -> found.add(summary(whole)));
        Lookup.forEach(api.apps().statefulSets(), namespace, selector, keep);
        Lookup.forEach(api.apps().deployments(), namespace, selector, keep);
        return found;
    }

    /** Reads the workloads that the summaries stand for, except any that has been deleted. */
    public static List<HasMetadata> whole(KubernetesClient api, List<HasMetadata> summaries) {
        return summaries.stream()
                .flatMap(each -> Stream.ofNullable(api.resource(each).get()))
                .toList();
    }

    private static HasMetadata summary(HasMetadata workload) {
        ObjectMeta metadata = new ObjectMetaBuilder(workload.getMetadata())
                .withManagedFields()
                .removeFromAnnotations("kubectl.kubernetes.io/last-applied-configuration")
                .build();
        LabelSelector selector = ClusterNames.selector(workload);
        PodTemplateSpec template =
                new PodTemplateSpec(ClusterNames.template(workload).getMetadata(), null);
        return workload instanceof StatefulSet
                ? new StatefulSetBuilder()
                        .withMetadata(metadata)
                        .withNewSpec()
                        .withSelector(selector)
                        .withTemplate(template)
                        .endSpec()
                        .build()
                : new DeploymentBuilder()
                        .withMetadata(metadata)
                        .withNewSpec()
                        .withSelector(selector)
                        .withTemplate(template)
                        .endSpec()
                        .build();
    }
}
