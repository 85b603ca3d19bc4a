package dev.dbops.platform;

import dev.dbops.kubernetes.Lookup;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Groups the StatefulSets and Deployments of a namespace into clusters: by instance label, else by Helm release, else by their own name. The label
 * "release" alone is not enough: unrelated workloads share that label too, for Prometheus or for canaries.
 */
public record ClusterNames(List<HasMetadata> workloads) {
    public static final String INSTANCE = "app.kubernetes.io/instance";
    public static final String RELEASE = "release";

    private static final int LONGEST_LABEL = 63;
    private static final String INSTALLED_AS = "meta.helm.sh/release-name";

    /** Reads the whole namespace, as {@link WorkloadSummaries}. */
    public static ClusterNames in(KubernetesClient api, String namespace) {
        return new ClusterNames(WorkloadSummaries.list(api, namespace, ""));
    }

    /** Keeps only the workloads that could belong to the named cluster, since {@link #called} compares each with every other. */
    public ClusterNames around(String name) {
        Set<String> names = new HashSet<>(Set.of(name));
        workloads.stream()
                .filter(each -> Pods.name(each).equals(name))
                .forEach(each -> Pods.label(each, RELEASE).ifPresent(names::add));
        return new ClusterNames(workloads.stream()
                .filter(each -> names.contains(Pods.name(each))
                        || Pods.label(each, RELEASE).filter(names::contains).isPresent()
                        || Pods.label(each, INSTANCE).filter(names::contains).isPresent())
                .toList());
    }

    /**
     * Reads only the workloads that could belong to the named cluster. Used when no workload has that name as its instance label.
     * An operation on many clusters resolves many names at once, and reading the whole namespace for each would exhaust the worker's memory.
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

    /**
     * Lists the StatefulSets and Deployments with this label. Returns none if the value is too long to be a label value. It searches the API
     * server's cache and then reads the matches, because a search of etcd loads the whole namespace, and a fleet run's can exhaust its memory.
     */
    public static List<HasMetadata> labelled(KubernetesClient api, String namespace, String key, String value) {
        if (value.length() > LONGEST_LABEL) {
            return List.of();
        }
        List<HasMetadata> found =
                new ArrayList<>(Lookup.listCached(api.apps().statefulSets(), namespace, key + "=" + value));
        found.addAll(Lookup.listCached(api.apps().deployments(), namespace, key + "=" + value));
        return WorkloadSummaries.whole(api, found).stream()
                .filter(each -> Pods.hasLabel(each, key, value))
                .toList();
    }

    private static List<HasMetadata> named(KubernetesClient api, String namespace, String name) {
        return name.isEmpty()
                ? List.of()
                : Stream.<HasMetadata>concat(
                                Lookup.find(api.apps().statefulSets(), namespace, name).stream(),
                                Lookup.find(api.apps().deployments(), namespace, name).stream())
                        .toList();
    }

    /** Returns a lookup by namespace that lists each namespace's workloads only once. */
    public static Function<String, ClusterNames> withCache(KubernetesClient api) {
        Map<String, ClusterNames> read = new ConcurrentHashMap<>();
        return namespace -> read.computeIfAbsent(namespace, absent -> in(api, namespace));
    }

    /** Whether the namespace's other workloads must be read to tell which cluster this workload belongs to. */
    public static boolean dependsOnOthers(HasMetadata workload) {
        return helmRelease(workload).isPresent();
    }

    public String clusterOf(HasMetadata workload) {
        return Pods.label(workload, INSTANCE)
                .or(() -> helmRelease(workload).filter(this::isFree))
                .orElse(Pods.name(workload));
    }

    /** Returns the workloads of the named cluster; failing that, the workload with this name; failing that, the only one labelled release=NAME. */
    public List<HasMetadata> called(String name) {
        List<Predicate<HasMetadata>> rules = List.of(
                each -> Pods.hasLabel(each, INSTANCE, name),
                each -> Pods.label(each, INSTANCE).isEmpty() && clusterOf(each).equals(name),
                each -> Pods.label(each, INSTANCE).isEmpty() && Pods.name(each).equals(name));
        for (Predicate<HasMetadata> rule : rules) {
            if (workloads.stream().anyMatch(rule)) {
                return workloads.stream().filter(rule).toList();
            }
        }
        List<HasMetadata> labelled = labelledRelease(name);
        return labelled.size() == 1 ? labelled : List.of();
    }

    /** Returns the workloads with this release label, except any that Helm installed under another release name. */
    public List<HasMetadata> labelledRelease(String name) {
        return withoutInstance()
                .filter(each -> Pods.hasLabel(each, RELEASE, name)
                        && Pods.annotation(each, INSTALLED_AS).orElse(name).equals(name))
                .toList();
    }

    /** Returns the name of the operation queue for the workload's Helm release: its first StatefulSet's name, for compatibility with dbops 0.1.0. */
    public String queueOf(HasMetadata workload) {
        String cluster = clusterOf(workload);
        return withoutInstance()
                .filter(each -> clusterOf(each).equals(cluster))
                .min(Comparator.comparing((HasMetadata each) -> !(each instanceof StatefulSet))
                        .thenComparing(Pods::name))
                .map(Pods::name)
                .orElse(cluster);
    }

    /** Whether a Helm release's name can serve as a cluster name, because no workload outside the release already uses that name. */
    private boolean isFree(String release) {
        return workloads.stream()
                .filter(other -> !helmRelease(other).equals(Optional.of(release)))
                .noneMatch(other ->
                        Pods.label(other, INSTANCE).orElse(Pods.name(other)).equals(release));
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

    /** Guesses from chart naming conventions whether the workload is part of the Helm release, since "helm template" adds no release annotation. */
    private static boolean renderedFor(HasMetadata workload, String release) {
        return (Pods.name(workload) + "-").startsWith(release + "-")
                || (Pods.label(workload, "heritage").isPresent()
                        && release.equals(selector(workload).getMatchLabels().get(RELEASE)));
    }

    /**
     * Returns the instance label of the workload's pods, if the workload itself has another. Where Argo CD tracks by that label, it overwrites
     * the workload's with the name of the Application, and leaves the pod template as it is in git.
     */
    public static Optional<String> originalInstance(HasMetadata workload) {
        return Optional.of(workload)
                .filter(any -> any instanceof StatefulSet || any instanceof Deployment)
                .map(ClusterNames::template)
                .map(PodTemplateSpec::getMetadata)
                .map(metadata -> metadata.getLabels().get(INSTANCE))
                .filter(original ->
                        !Pods.label(workload, INSTANCE).orElse(original).equals(original));
    }

    public static LabelSelector selector(HasMetadata workload) {
        return workload instanceof StatefulSet set
                ? set.getSpec().getSelector()
                : ((Deployment) workload).getSpec().getSelector();
    }

    public static PodSpec podSpec(HasMetadata workload) {
        return template(workload).getSpec();
    }

    static PodTemplateSpec template(HasMetadata workload) {
        return workload instanceof StatefulSet set
                ? set.getSpec().getTemplate()
                : ((Deployment) workload).getSpec().getTemplate();
    }
}
