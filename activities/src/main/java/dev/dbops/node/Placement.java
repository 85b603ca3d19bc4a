package dev.dbops.node;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.dbops.cluster.Amounts;
import dev.dbops.cluster.Names;
import dev.dbops.kubernetes.Nodes;
import dev.dbops.kubernetes.Pods;
import dev.dbops.kubernetes.Templates;
import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeAffinity;
import io.fabric8.kubernetes.api.model.PersistentVolume;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodAffinity;
import io.fabric8.kubernetes.api.model.PodAffinityTerm;
import io.fabric8.kubernetes.api.model.PodAntiAffinity;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.Taint;
import io.fabric8.kubernetes.api.model.TopologySpreadConstraint;
import io.fabric8.kubernetes.api.model.VolumeNodeAffinity;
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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Foretells whether the scheduler would find a pod's successor another node, by its hard rules. An eviction cannot be taken
 * back, and a member with nowhere to go would stay down for as long as its node is cordoned.
 *
 * @param neighbours the other pods of its namespace
 * @param podsOn a node's pods, asked for only where all else fits
 */
record Placement(
        Pod pod,
        List<PersistentVolume> volumes,
        List<Node> nodes,
        List<Pod> neighbours,
        Function<Node, List<Pod>> podsOn) {
    private static final int MOST_NAMED = 3;

    /** Why it would find none, as the end of a sentence that begins with its name. */
    Optional<String> tie() {
        if (Selectors.tolerates(pod, new Taint("NoSchedule", Nodes.CORDON_TAINT, null, null))) {
            return Optional.of("tolerates a cordon, so it could come straight back");
        }
        List<String> objections = new ArrayList<>();
        for (Node node : nodes) {
            if (!Pods.name(node).equals(pod.getSpec().getNodeName())) {
                Optional<String> objection = objection(node);
                if (objection.isEmpty()) {
                    return Optional.empty();
                }
                objections.add(Pods.name(node) + " " + objection.get());
            }
        }
        if (objections.isEmpty()) {
            return Optional.of("has no other node to go to");
        }
        return volumes.stream()
                .filter(volume ->
                        nodes.stream().filter(node -> reaches(node, volume)).count() <= 1)
                .map(volume -> "has a local volume, " + Pods.name(volume))
                .findFirst()
                .or(() -> Optional.of("fits on no other node ("
                        + Names.list(objections.stream().limit(MOST_NAMED).toList())
                        + (objections.size() > MOST_NAMED
                                ? ", and " + (objections.size() - MOST_NAMED) + " more)"
                                : ")")));
    }

    private Optional<String> objection(Node node) {
        if (Nodes.cordoned(node)) {
            return Optional.of("is cordoned");
        } else if (node.getStatus().getConditions().stream()
                .noneMatch(each ->
                        each.getType().equals("Ready") && each.getStatus().equals("True"))) {
            return Optional.of("is not Ready");
        } else if (!isSelected(node)) {
            return Optional.of("does not match its node selector or affinity");
        } else if (!volumes.stream().allMatch(volume -> reaches(node, volume))) {
            return Optional.of("cannot reach its volume");
        }
        return untolerated(node)
                .map(taint -> "has the taint " + taint.getKey())
                .or(() -> amongPods(node))
                .or(() -> lacking(node).map(resource -> "has no room: too little " + resource));
    }

    private boolean isSelected(Node node) {
        return Selectors.hasLabels(node, pod.getSpec().getNodeSelector())
                && Selectors.takes(
                        affinity(Affinity::getNodeAffinity)
                                .map(NodeAffinity::getRequiredDuringSchedulingIgnoredDuringExecution)
                                .orElse(null),
                        node);
    }

    private static boolean reaches(Node node, PersistentVolume volume) {
        VolumeNodeAffinity affinity = volume.getSpec().getNodeAffinity();
        return affinity == null || Selectors.takes(affinity.getRequired(), node);
    }

    private Optional<Taint> untolerated(Node node) {
        return Stream.ofNullable(node.getSpec())
                .flatMap(spec -> spec.getTaints().stream())
                .filter(taint -> !taint.getEffect().equals("PreferNoSchedule") && !Selectors.tolerates(pod, taint))
                .findFirst();
    }

    private Optional<String> amongPods(Node node) {
        List<PodAffinityTerm> apart = affinity(Affinity::getPodAntiAffinity)
                .map(PodAntiAffinity::getRequiredDuringSchedulingIgnoredDuringExecution)
                .orElse(List.of());
        List<PodAffinityTerm> together = affinity(Affinity::getPodAffinity)
                .map(PodAffinity::getRequiredDuringSchedulingIgnoredDuringExecution)
                .orElse(List.of());
        if (apart.stream().anyMatch(term -> count(term.getLabelSelector(), term.getTopologyKey(), node) > 0)) {
            return Optional.of("is ruled out by its anti-affinity");
        } else if (together.stream()
                .anyMatch(term -> count(term.getLabelSelector(), term.getTopologyKey(), node) == 0)) {
            return Optional.of("has no pod that its affinity asks for");
        }
        return pod.getSpec().getTopologySpreadConstraints().stream()
                .filter(spread -> spread.getWhenUnsatisfiable().equals("DoNotSchedule") && skews(spread, node))
                .map(spread -> "is ruled out by its spread over " + spread.getTopologyKey())
                .findFirst();
    }

    /** The cordoned node still counts as a place with too few, unless the constraint honours taints. */
    private boolean skews(TopologySpreadConstraint spread, Node node) {
        String key = spread.getTopologyKey();
        boolean honoursTaints = "Honor".equals(spread.getNodeTaintsPolicy());
        long fewest = nodes.stream()
                .filter(each -> Pods.label(each, key).isPresent())
                .filter(each -> "Ignore".equals(spread.getNodeAffinityPolicy()) || isSelected(each))
                .filter(each -> !honoursTaints
                        || (untolerated(each).isEmpty()
                                && !Pods.name(each).equals(pod.getSpec().getNodeName())))
                .mapToLong(each -> count(spread.getLabelSelector(), key, each))
                .min()
                .orElse(0);
        long here =
                count(spread.getLabelSelector(), key, node) + (Selectors.takes(spread.getLabelSelector(), pod) ? 1 : 0);
        return Pods.label(node, key).isEmpty() || here - fewest > spread.getMaxSkew();
    }

    /** The selected neighbours whose nodes have this node's value of the label. */
    private long count(@Nullable LabelSelector selector, String key, Node node) {
        Optional<String> domain = Pods.label(node, key);
        Set<String> within = nodes.stream()
                .filter(each -> domain.isPresent() && Pods.label(each, key).equals(domain))
                .map(Pods::name)
                .collect(toSet());
        return neighbours.stream()
                .filter(other -> within.contains(other.getSpec().getNodeName()) && Selectors.takes(selector, other))
                .count();
    }

    private Optional<String> lacking(Node node) {
        Map<String, BigDecimal> used = new TreeMap<>(requests(pod));
        podsOn.apply(node)
                .forEach(other -> requests(other)
                        .forEach(
                                (resource, amount) -> used.computeIfPresent(resource, (same, sum) -> sum.add(amount))));
        return used.keySet().stream()
                .filter(resource -> requireNonNull(used.get(resource))
                                .compareTo(node.getStatus()
                                        .getAllocatable()
                                        .getOrDefault(resource, new Quantity("0"))
                                        .getNumericalAmount())
                        > 0)
                .findFirst();
    }

    /** Its containers and sidecars together, or its hungriest init container. */
    private static Map<String, BigDecimal> requests(Pod pod) {
        Map<String, BigDecimal> sum = new TreeMap<>(Map.of("pods", BigDecimal.ONE));
        BiConsumer<Container, BinaryOperator<BigDecimal>> add =
                (container, how) -> Templates.resources(container.getResources())
                        .requests()
                        .forEach((resource, amount) -> sum.merge(resource, Amounts.parse(amount), how));
        pod.getSpec().getContainers().forEach(container -> add.accept(container, BigDecimal::add));
        pod.getSpec()
                .getInitContainers()
                .forEach(container -> add.accept(
                        container, "Always".equals(container.getRestartPolicy()) ? BigDecimal::add : BigDecimal::max));
        sum.values().removeIf(amount -> amount.signum() == 0);
        return sum;
    }

    private <T> Optional<T> affinity(Function<Affinity, T> kind) {
        return Optional.ofNullable(pod.getSpec().getAffinity()).map(kind);
    }
}
