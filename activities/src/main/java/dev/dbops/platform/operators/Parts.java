package dev.dbops.platform.operators;

import static java.util.stream.Collectors.joining;

import dev.dbops.failure.Refusal;
import dev.dbops.kubernetes.Pods;
import dev.dbops.platform.ClusterNames;
import dev.dbops.platform.Managers;
import dev.dbops.platform.WorkloadSummaries;
import dev.dbops.platform.operators.Operator.Part;
import dev.dbops.platform.operators.Operator.Resource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Looks up clusters by name among the workloads that operators have created in one namespace.
 *
 * @param all the operators' workloads, sorted with those that hold data first, then by name
 */
record Parts(ClusterNames plain, List<Part> all) {
    private static final List<Operator> OPERATORS =
            List.of(new Zalando(), new Crunchy(), new Spotahome(), new OtContainerKit());

    static Parts among(ClusterNames plain) {
        List<Part> parts = plain.workloads().stream()
                .flatMap(workload -> recognise(workload, plain.workloads()).stream())
                .sorted(Comparator.comparing((Part part) -> !part.holdsData())
                        .thenComparing(part -> Pods.name(part.workload())))
                .toList();
        return new Parts(plain, parts);
    }

    /** Replaces the summaries of the named cluster's workloads, and of the other workloads of their custom resources, with the whole objects. */
    Parts readWhole(KubernetesClient api, String name) {
        List<HasMetadata> called = called(name);
        List<HasMetadata> related = called.stream()
                .flatMap(each -> of(each).stream())
                .flatMap(part -> of(part.cluster()).stream())
                .map(Part::workload)
                .toList();
        if (related.isEmpty()) {
            return this;
        }
        return among(new ClusterNames(plain.workloads().stream()
                .flatMap(
                        each -> Stream.concat(called.stream(), related.stream()).anyMatch(other -> same(each, other))
                                ? WorkloadSummaries.whole(api, List.of(each)).stream()
                                : Stream.of(each))
                .toList()));
    }

    static boolean isPart(HasMetadata workload) {
        return recognise(workload, List.of()).isPresent();
    }

    private static Optional<Part> recognise(HasMetadata workload, List<HasMetadata> namespace) {
        return OPERATORS.stream()
                .flatMap(operator -> operator.partOf(workload, namespace).stream())
                .findFirst()
                .filter(part -> !Managers.declaredUnowned(workload));
    }

    Optional<Part> of(HasMetadata workload) {
        return all.stream().filter(part -> same(part.workload(), workload)).findFirst();
    }

    List<Part> of(Resource cluster) {
        return all.stream().filter(part -> part.cluster().equals(cluster)).toList();
    }

    /**
     * Returns the workloads that match the name by label or by their own name, plus all workloads of an operator's cluster with that name. Naming
     * one member's StatefulSet includes the other members, since one member cannot be operated alone.
     */
    List<HasMetadata> called(String name) {
        List<HasMetadata> found = plain.called(name);
        List<Part> named = all.stream()
                .filter(part -> found.isEmpty()
                        ? part.cluster().name().equals(name)
                        : found.stream().anyMatch(each -> same(each, part.workload())))
                .toList();
        if (found.isEmpty()) {
            requireOneCluster(name, named);
        }
        return Stream.concat(
                        all.stream()
                                .filter(part -> named.stream().anyMatch(other -> brings(other, part, name)))
                                .map(Part::workload),
                        found.stream().filter(each -> of(each).isEmpty()))
                .toList();
    }

    /** Returns the name of the operator's cluster that contains all the workloads matching the given name, or the given name if there is none. */
    String preferred(String name) {
        List<HasMetadata> found = plain.called(name);
        return found.stream()
                .flatMap(each -> of(each).stream())
                .map(Part::cluster)
                .filter(cluster -> all.stream()
                        .map(Part::cluster)
                        .noneMatch(other -> other.name().equals(cluster.name()) && !other.equals(cluster)))
                .map(Resource::name)
                .filter(cluster -> called(cluster).containsAll(found))
                .findFirst()
                .orElse(name);
    }

    /** Returns the name of the cluster's operation queue: its instance label if it has one, so that other workloads with that label share the queue. */
    String queueOf(Part part) {
        return of(part.cluster()).stream()
                .flatMap(each -> Pods.label(each.workload(), ClusterNames.INSTANCE).stream())
                .findFirst()
                .orElse(part.cluster().name());
    }

    private static boolean brings(Part named, Part part, String name) {
        return named.cluster().equals(part.cluster())
                && (same(named.workload(), part.workload())
                        || part.cluster().name().equals(name)
                        || (named.type() == Part.Type.MEMBER && part.type() == Part.Type.MEMBER));
    }

    private static void requireOneCluster(String name, List<Part> named) {
        List<Resource> clusters = named.stream().map(Part::cluster).distinct().toList();
        if (clusters.size() > 1) {
            throw new Refusal(name + " is the name of "
                    + clusters.stream().map(Resource::title).collect(joining(" and of "))
                    + "; name one of their workloads instead: "
                    + named.stream().map(part -> Pods.name(part.workload())).collect(joining(", ")));
        }
    }

    private static boolean same(HasMetadata one, HasMetadata other) {
        return one.getKind().equals(other.getKind()) && Pods.name(one).equals(Pods.name(other));
    }
}
