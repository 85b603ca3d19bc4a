package dev.dbops.kubernetes;

import static java.util.Objects.requireNonNullElse;

import dev.dbops.cluster.Names;
import dev.dbops.cluster.Quantities;
import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeAffinity;
import io.fabric8.kubernetes.api.model.NodeCondition;
import io.fabric8.kubernetes.api.model.NodeSelector;
import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodAffinity;
import io.fabric8.kubernetes.api.model.PodAffinityTerm;
import io.fabric8.kubernetes.api.model.PodAntiAffinity;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.Taint;
import io.fabric8.kubernetes.api.model.TopologySpreadConstraint;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeNodeAffinity;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Predicts, from the scheduler's hard constraints, whether a pod's replacement would fit on another node. An eviction
 * cannot be undone, and a member with nowhere to go would stay down for as long as its node is cordoned.
 *
 * @param neighbours the other pods in the namespace
 * @param podsOn lists a node's pods; called only for a node that passes every other check
 */
public record Placement(
        Pod pod,
        List<PersistentVolume> volumes,
        List<Node> nodes,
        List<Pod> neighbours,
        Function<Node, List<Pod>> podsOn) {
    private static final int MOST_NAMED = 3;
    private static final Pattern NOT_DATA = Pattern.compile("/(dev|etc|proc|sys|tmp|run|var/(tmp|run|log))(/.*)?");

    public static Placement read(Kubernetes kubernetes, Pod pod, List<Node> nodes) {
        KubernetesClient api = kubernetes.api();
        String namespace = Pods.namespace(pod);
        List<PersistentVolume> volumes = Pods.pvcNames(pod.getSpec()).stream()
                .flatMap(pvc -> Lookup.find(api.persistentVolumeClaims(), namespace, pvc).stream())
                .flatMap(pvc -> Stream.ofNullable(pvc.getSpec().getVolumeName()))
                .flatMap(name ->
                        Stream.ofNullable(api.persistentVolumes().withName(name).get()))
                .toList();
        boolean hasPodRules = pod.getSpec().getAffinity() != null
                || !pod.getSpec().getTopologySpreadConstraints().isEmpty();
        List<Pod> neighbours = new ArrayList<>(hasPodRules ? Lookup.list(api.pods(), namespace, "") : List.of());
        neighbours.removeIf(other -> Pods.name(other).equals(Pods.name(pod)));
        return new Placement(pod, volumes, nodes, neighbours, node -> Nodes.podsOn(kubernetes, Pods.name(node)));
    }

    public static boolean toleratesCordon(Pod pod) {
        return Selectors.tolerates(pod, new Taint("NoSchedule", Nodes.CORDON_TAINT, null, null));
    }

    /** Returns the reason that the node rejects the pod regardless of capacity, such as "is cordoned", or empty if none. */
    public static Optional<String> whyExcluded(Pod pod, Node node) {
        if (Nodes.unschedulable(node) && !toleratesCordon(pod)) {
            return Optional.of("is cordoned");
        }
        return isSelected(pod, node)
                ? untolerated(pod, node).map(taint -> "has the taint " + taint.getKey())
                : Optional.of("does not match the pod's node selector or affinity");
    }

    /**
     * Returns any hostPath volume whose data would be left behind if the pod moved: without node affinity, the pod can start elsewhere with an
     * empty directory. If the pod has a PVC, its plain hostPath volumes are assumed not to hold data.
     */
    public Optional<String> hostPathLeftBehind() {
        if (isPinnedToNode()) {
            return Optional.empty();
        }
        boolean hasPvc = !Pods.pvcNames(pod.getSpec()).isEmpty();
        for (PersistentVolume volume : volumes) {
            if (volume.getSpec().getHostPath() != null && volume.getSpec().getNodeAffinity() == null) {
                return Optional.of(Pods.name(volume));
            }
        }
        return pod.getSpec().getVolumes().stream()
                .filter(volume -> !hasPvc && volume.getHostPath() != null && mayHoldData(volume))
                .map(Volume::getName)
                .findFirst();
    }

    private boolean mayHoldData(Volume volume) {
        return pod.getSpec().getContainers().stream()
                .flatMap(container -> container.getVolumeMounts().stream())
                .anyMatch(mount -> mount.getName().equals(volume.getName())
                        && !Boolean.TRUE.equals(mount.getReadOnly())
                        && !NOT_DATA.matcher(mount.getMountPath()).matches());
    }

    /** Whether the pod's node selector and affinity match only its current node. */
    private boolean isPinnedToNode() {
        boolean hasRules = !pod.getSpec().getNodeSelector().isEmpty() || requiredNodes(pod) != null;
        return hasRules && nodes.stream().allMatch(node -> isSelected(pod, node) == isCurrent(node));
    }

    private boolean isCurrent(Node node) {
        return Pods.name(node).equals(pod.getSpec().getNodeName());
    }

    /** Returns the reason that no other node can take the pod, such as "has a local volume", or empty if some node can. */
    public Optional<String> whyUnschedulable() {
        List<String> reasons = new ArrayList<>();
        for (Node node : nodes) {
            if (!isCurrent(node)) {
                Optional<String> reason = whyUnfit(node);
                if (reason.isEmpty()) {
                    return Optional.empty();
                }
                reasons.add(Pods.name(node) + " " + reason.get());
            }
        }
        if (reasons.isEmpty()) {
            return Optional.of("has no other node to go to");
        }
        for (PersistentVolume volume : volumes) {
            if (nodes.stream().filter(node -> reaches(node, volume)).count() <= 1) {
                return Optional.of("has a local volume, " + Pods.name(volume));
            }
        }
        int named = Math.min(reasons.size(), MOST_NAMED);
        String more = reasons.size() > named ? ", and " + (reasons.size() - named) + " more" : "";
        return Optional.of("fits on no other node (" + Names.list(reasons.subList(0, named)) + more + ")");
    }

    private Optional<String> whyUnfit(Node node) {
        Optional<String> excluded = whyExcluded(pod, node);
        if (excluded.isPresent()) {
            return excluded;
        }
        List<NodeCondition> conditions = node.getStatus().getConditions();
        if (conditions.stream().noneMatch(each -> "Ready".equals(each.getType()) && "True".equals(each.getStatus()))) {
            return Optional.of("is not Ready");
        } else if (!volumes.stream().allMatch(volume -> reaches(node, volume))) {
            return Optional.of("cannot reach the pod's volume");
        }
        return brokenPodRule(node)
                .or(() -> scarceResource(node).map(resource -> "has no room: too little " + resource));
    }

    private static boolean isSelected(Pod pod, Node node) {
        return Selectors.hasLabels(node, pod.getSpec().getNodeSelector())
                && Selectors.matches(requiredNodes(pod), node);
    }

    private static @Nullable NodeSelector requiredNodes(Pod pod) {
        Affinity all = pod.getSpec().getAffinity();
        NodeAffinity affinity = all == null ? null : all.getNodeAffinity();
        return affinity == null ? null : affinity.getRequiredDuringSchedulingIgnoredDuringExecution();
    }

    public static boolean reaches(Node node, PersistentVolume volume) {
        VolumeNodeAffinity affinity = volume.getSpec().getNodeAffinity();
        return affinity == null || Selectors.matches(affinity.getRequired(), node);
    }

    private static Optional<Taint> untolerated(Pod pod, Node node) {
        return Stream.ofNullable(node.getSpec())
                .flatMap(spec -> spec.getTaints().stream())
                .filter(taint -> !taint.getEffect().equals("PreferNoSchedule") && !Selectors.tolerates(pod, taint))
                .findFirst();
    }

    private Optional<String> brokenPodRule(Node node) {
        Affinity affinity = requireNonNullElse(pod.getSpec().getAffinity(), new Affinity());
        PodAntiAffinity apart = requireNonNullElse(affinity.getPodAntiAffinity(), new PodAntiAffinity());
        PodAffinity together = requireNonNullElse(affinity.getPodAffinity(), new PodAffinity());
        Predicate<PodAffinityTerm> hasMatch = term -> count(term.getLabelSelector(), term.getTopologyKey(), node) > 0;
        if (apart.getRequiredDuringSchedulingIgnoredDuringExecution().stream().anyMatch(hasMatch)) {
            return Optional.of("is ruled out by the pod's anti-affinity");
        } else if (!together.getRequiredDuringSchedulingIgnoredDuringExecution().stream()
                .allMatch(hasMatch)) {
            return Optional.of("does not satisfy the pod's required pod affinity");
        }
        return pod.getSpec().getTopologySpreadConstraints().stream()
                .filter(spread -> spread.getWhenUnsatisfiable().equals("DoNotSchedule") && skews(spread, node))
                .map(spread -> "is ruled out by the topology spread constraint on " + spread.getTopologyKey())
                .findFirst();
    }

    /** Whether placing the pod on the node would exceed maxSkew. The pod's current node still counts, unless nodeTaintsPolicy is Honor. */
    private boolean skews(TopologySpreadConstraint spread, Node node) {
        String key = spread.getTopologyKey();
        boolean honoursTaints = "Honor".equals(spread.getNodeTaintsPolicy());
        List<Node> eligible = nodes.stream()
                .filter(each -> Pods.label(each, key).isPresent())
                .filter(each -> "Ignore".equals(spread.getNodeAffinityPolicy()) || isSelected(pod, each))
                .filter(each -> !honoursTaints || (untolerated(pod, each).isEmpty() && !isCurrent(each)))
                .toList();
        long domains =
                eligible.stream().map(each -> Pods.label(each, key)).distinct().count();
        // With fewer domains than minDomains, the scheduler counts the missing ones as empty.
        long fewest = domains < requireNonNullElse(spread.getMinDomains(), 1)
                ? 0
                : eligible.stream()
                        .mapToLong(each -> count(spread.getLabelSelector(), key, each))
                        .min()
                        .orElse(0);
        long here = count(spread.getLabelSelector(), key, node)
                + (Selectors.matches(spread.getLabelSelector(), pod) ? 1 : 0);
        return Pods.label(node, key).isEmpty() || here - fewest > spread.getMaxSkew();
    }

    /** Counts the pods that match the selector in the node's topology domain, such as its zone. */
    private long count(@Nullable LabelSelector selector, String key, Node node) {
        Optional<String> domain = Pods.label(node, key);
        Set<String> within = Pods.namesWhere(nodes, each -> domain.isPresent() && domain.equals(Pods.label(each, key)));
        return neighbours.stream()
                .filter(other -> within.contains(other.getSpec().getNodeName()) && Selectors.matches(selector, other))
                .count();
    }

    /** Returns a resource, such as memory, of which the node has too little left for the pod, or empty if the pod fits. */
    private Optional<String> scarceResource(Node node) {
        Map<String, BigDecimal> needed = requests(pod);
        for (Pod other : podsOn.apply(node)) {
            requests(other).forEach((name, amount) -> needed.computeIfPresent(name, (same, sum) -> sum.add(amount)));
        }
        for (Map.Entry<String, BigDecimal> need : needed.entrySet()) {
            Quantity allocatable = node.getStatus().getAllocatable().getOrDefault(need.getKey(), new Quantity("0"));
            if (need.getValue().compareTo(allocatable.getNumericalAmount()) > 0) {
                return Optional.of(need.getKey());
            }
        }
        return Optional.empty();
    }

    /** Returns the pod's effective requests: the sum over its containers and sidecars, or the largest init container's if that is higher. The pod's own requests replace these, and its overhead is added. */
    private static Map<String, BigDecimal> requests(Pod pod) {
        Map<String, BigDecimal> sum = new TreeMap<>(Map.of("pods", BigDecimal.ONE));
        BiConsumer<Container, BinaryOperator<BigDecimal>> add =
                (container, how) -> Templates.resources(container.getResources())
                        .requests()
                        .forEach((resource, amount) -> sum.merge(resource, Quantities.parse(amount), how));
        pod.getSpec().getContainers().forEach(container -> add.accept(container, BigDecimal::add));
        for (Container init : pod.getSpec().getInitContainers()) {
            add.accept(init, "Always".equals(init.getRestartPolicy()) ? BigDecimal::add : BigDecimal::max);
        }
        Templates.resources(pod.getSpec().getResources())
                .requests()
                .forEach((resource, amount) -> sum.put(resource, Quantities.parse(amount)));
        pod.getSpec()
                .getOverhead()
                .forEach((resource, amount) -> sum.merge(resource, amount.getNumericalAmount(), BigDecimal::add));
        sum.values().removeIf(amount -> amount.signum() == 0);
        return sum;
    }
}
