package dev.dbops.platform;

import dev.dbops.kubernetes.Lookup;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Says which cluster each StatefulSet and Deployment of one namespace belongs to: that of its instance label, else that of
 * its Helm release, else one of its own name. Unrelated workloads share the label "release" too, for Prometheus to find them
 * or to tell stable from canary, so that label alone groups nothing.
 */
public record ClusterNames(List<HasMetadata> workloads) {
    public static final String INSTANCE = "app.kubernetes.io/instance";
    public static final String RELEASE = "release";

    private static final int LONGEST_LABEL = 63;
    private static final String INSTALLED_AS = "meta.helm.sh/release-name";

    public static ClusterNames in(KubernetesClient api, String namespace) {
        return new ClusterNames(Stream.<HasMetadata>concat(
                        api.apps().statefulSets().inNamespace(namespace).list().getItems().stream(),
                        api.apps().deployments().inNamespace(namespace).list().getItems().stream())
                .toList());
    }

    /**
     * Only the workloads that bear on a name that no instance label has, or on the workload of that name. A fleet asks for many
     * at once, and a whole namespace for each would fill the worker's memory.
     */
    public static ClusterNames around(KubernetesClient api, String namespace, String name) {
        List<HasMetadata> named = named(api, namespace, name);
        if (named.stream().anyMatch(each -> Pods.label(each, INSTANCE).isEmpty())
                && named.stream().allMatch(each -> Pods.label(each, RELEASE).isEmpty())) {
            return new ClusterNames(named);
        }
        Map<String, HasMetadata> found = new LinkedHashMap<>();
        Stream.concat(Stream.of(name), named.stream().flatMap(each -> Pods.label(each, RELEASE).stream()))
                .distinct()
                .flatMap(each -> Stream.of(
                        each.equals(name) ? named : named(api, namespace, each),
                        labelled(api, namespace, RELEASE, each),
                        labelled(api, namespace, INSTANCE, each)))
                .flatMap(List::stream)
                .forEach(each -> found.putIfAbsent(each.getKind() + "/" + Pods.name(each), each));
        return new ClusterNames(List.copyOf(found.values()));
    }

    /** StatefulSets, then Deployments. No namespace means all. */
    public static List<HasMetadata> selected(KubernetesClient api, @Nullable String namespace, String selector) {
        return Stream.<HasMetadata>concat(
                        Lookup.list(api.apps().statefulSets(), namespace, selector).stream(),
                        Lookup.list(api.apps().deployments(), namespace, selector).stream())
                .toList();
    }

    /** None where the value is too long for a label. */
    public static List<HasMetadata> labelled(KubernetesClient api, String namespace, String key, String value) {
        return value.length() > LONGEST_LABEL ? List.of() : selected(api, namespace, key + "=" + value);
    }

    private static List<HasMetadata> named(KubernetesClient api, String namespace, String name) {
        return name.isEmpty()
                ? List.of()
                : Stream.<HasMetadata>concat(
                                Lookup.find(api.apps().statefulSets(), namespace, name).stream(),
                                Lookup.find(api.apps().deployments(), namespace, name).stream())
                        .toList();
    }

    /** Reads each namespace only once. */
    public static Function<String, ClusterNames> remembering(KubernetesClient api) {
        Map<String, ClusterNames> read = new ConcurrentHashMap<>();
        return namespace -> read.computeIfAbsent(namespace, absent -> in(api, namespace));
    }

    /** Whether its cluster can be told only by looking at the other workloads of its namespace. */
    public static boolean dependsOnOthers(HasMetadata workload) {
        return helmRelease(workload).isPresent();
    }

    public String clusterOf(HasMetadata workload) {
        return Pods.label(workload, INSTANCE)
                .or(() -> helmRelease(workload).filter(this::isFree))
                .orElse(Pods.name(workload));
    }

    /** Besides a cluster's name, it may be that of one workload of a release, or a release label that only one carries. */
    public List<HasMetadata> called(String name) {
        List<HasMetadata> labelled = labelledRelease(name);
        return Stream.of(
                        workloads.stream()
                                .filter(each -> Pods.label(each, INSTANCE).equals(Optional.of(name)))
                                .toList(),
                        withoutInstance()
                                .filter(each -> clusterOf(each).equals(name))
                                .toList(),
                        withoutInstance()
                                .filter(each -> Pods.name(each).equals(name))
                                .toList(),
                        labelled.size() == 1 ? labelled : List.<HasMetadata>of())
                .filter(found -> !found.isEmpty())
                .findFirst()
                .orElse(List.of());
    }

    /** Those with this release label, less any that is known to have been installed under another name. */
    public List<HasMetadata> labelledRelease(String name) {
        return withoutInstance()
                .filter(each -> Pods.label(each, RELEASE).equals(Optional.of(name))
                        && Pods.annotation(each, INSTALLED_AS).orElse(name).equals(name))
                .toList();
    }

    /** A release queues under the name of its first StatefulSet, which is how 0.1.0 knew that one. */
    public String queueOf(HasMetadata workload) {
        String cluster = clusterOf(workload);
        return withoutInstance()
                .filter(each -> clusterOf(each).equals(cluster))
                .min(Comparator.comparing((HasMetadata each) -> !(each instanceof StatefulSet))
                        .thenComparing(Pods::name))
                .map(Pods::name)
                .orElse(cluster);
    }

    /** A name that already means other workloads does not come to mean a release as well. */
    private boolean isFree(String release) {
        return workloads.stream()
                .noneMatch(other ->
                        Pods.label(other, INSTANCE).orElse(Pods.name(other)).equals(release)
                                && !helmRelease(other).equals(Optional.of(release)));
    }

    private Stream<HasMetadata> withoutInstance() {
        return workloads.stream().filter(each -> Pods.label(each, INSTANCE).isEmpty());
    }

    private static Optional<String> helmRelease(HasMetadata workload) {
        return Pods.label(workload, RELEASE)
                .filter(release -> Pods.label(workload, INSTANCE).isEmpty())
                .filter(release -> Pods.annotation(workload, INSTALLED_AS)
                        .map(release::equals)
                        .orElseGet(() -> renderedFor(workload, release)));
    }

    /** What "helm template" leaves has no annotation, only the habits of charts. */
    private static boolean renderedFor(HasMetadata workload, String release) {
        LabelSelector selector = workload instanceof StatefulSet set
                ? set.getSpec().getSelector()
                : ((Deployment) workload).getSpec().getSelector();
        return (Pods.name(workload) + "-").startsWith(release + "-")
                || (Pods.label(workload, "heritage").isPresent()
                        && release.equals(selector.getMatchLabels().get(RELEASE)));
    }
}
