package dev.dbops.kubernetes;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.dbops.cluster.Names;
import dev.dbops.cluster.Quantities;
import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeAffinity;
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
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Foretells whether the scheduler would find a pod's successor another node, by its hard rules. An eviction cannot be taken
 * back, and a member with nowhere to go would stay down for as long as its node is cordoned.
 *
 * @param neighbours the other pods of its namespace
 * @param podsOn a node's pods, asked for only where all else fits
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
        String namespace = pod.getMetadata().getNamespace();
        List<PersistentVolume> volumes = pod.getSpec().getVolumes().stream()
                .flatMap(volume -> Stream.ofNullable(volume.getPersistentVolumeClaim()))
                .flatMap(claim -> Lookup.find(api.persistentVolumeClaims(), namespace, claim.getClaimName()).stream())
                .flatMap(claim -> Stream.ofNullable(claim.getSpec().getVolumeName()))
                .flatMap(name ->
                        Stream.ofNullable(api.persistentVolumes().withName(name).get()))
                .toList();
        boolean minded = pod.getSpec().getAffinity() != null
                || !pod.getSpec().getTopologySpreadConstraints().isEmpty();
        List<Pod> neighbours = !minded
                ? List.of()
                : api.pods().inNamespace(namespace).list().getItems().stream()
                        .filter(other -> !Pods.name(other).equals(Pods.name(pod)))
                        .toList();
        return new Placement(pod, volumes, nodes, neighbours, node -> Nodes.podsOn(kubernetes, Pods.name(node)));
    }

    public static boolean toleratesCordon(Pod pod) {
        return Selectors.tolerates(pod, new Taint("NoSchedule", Nodes.CORDON_TAINT, null, null));
    }

    /** Why the node would not take the pod whatever room it had, as the end of a sentence that begins with the node's name. */
    public static Optional<String> whyBarred(Pod pod, Node node) {
        if (Nodes.cordoned(node) && !toleratesCordon(pod)) {
            return Optional.of("is cordoned");
        }
        return isSelected(pod, node)
                ? untolerated(pod, node).map(taint -> "has the taint " + taint.getKey())
                : Optional.of("does not match its node selector or affinity");
    }

    /**
     * The volume whose files would stay on the pod's node if the pod went elsewhere. Nothing ties a hostPath without node affinity to
     * its node, and the kubelet makes an empty directory where there is none. Beside a PVC, a plain hostPath is seldom the data.
     */
    public Optional<String> hostPathLeftBehind() {
        if (isConfined()) {
            return Optional.empty();
        }
        List<Volume> own = pod.getSpec().getVolumes();
        boolean hasClaim = own.stream().anyMatch(volume -> volume.getPersistentVolumeClaim() != null);
        return Stream.concat(
                        volumes.stream()
                                .filter(volume -> volume.getSpec().getHostPath() != null
                                        && volume.getSpec().getNodeAffinity() == null)
                                .map(Pods::name),
                        own.stream()
                                .filter(volume -> !hasClaim && volume.getHostPath() != null && mayHoldData(volume))
                                .map(Volume::getName))
                .findFirst();
    }

    private boolean mayHoldData(Volume volume) {
        return pod.getSpec().getContainers().stream()
                .flatMap(container -> container.getVolumeMounts().stream())
                .anyMatch(mount -> mount.getName().equals(volume.getName())
                        && !Boolean.TRUE.equals(mount.getReadOnly())
                        && !NOT_DATA.matcher(mount.getMountPath()).matches());
    }

    /** Whether its own rules single out its present node. */
    private boolean isConfined() {
        boolean hasRules = !pod.getSpec().getNodeSelector().isEmpty() || requiredNodes(pod) != null;
        return hasRules
                && nodes.stream()
                        .allMatch(node -> isSelected(pod, node)
                                == Pods.name(node).equals(pod.getSpec().getNodeName()));
    }

    /** Why no other node would take it, as the end of a sentence that begins with its name. */
    public Optional<String> whyUnschedulable() {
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
        Optional<String> barred = whyBarred(pod, node);
        if (barred.isPresent()) {
            return barred;
        } else if (node.getStatus().getConditions().stream()
                .noneMatch(each ->
                        each.getType().equals("Ready") && each.getStatus().equals("True"))) {
            return Optional.of("is not Ready");
        } else if (!volumes.stream().allMatch(volume -> reaches(node, volume))) {
            return Optional.of("cannot reach its volume");
        }
        return amongPods(node).or(() -> lacking(node).map(resource -> "has no room: too little " + resource));
    }

    private static boolean isSelected(Pod pod, Node node) {
        return Selectors.hasLabels(node, pod.getSpec().getNodeSelector()) && Selectors.takes(requiredNodes(pod), node);
    }

    private static @Nullable NodeSelector requiredNodes(Pod pod) {
        return Optional.ofNullable(pod.getSpec().getAffinity())
                .map(Affinity::getNodeAffinity)
                .map(NodeAffinity::getRequiredDuringSchedulingIgnoredDuringExecution)
                .orElse(null);
    }

    private static boolean reaches(Node node, PersistentVolume volume) {
        VolumeNodeAffinity affinity = volume.getSpec().getNodeAffinity();
        return affinity == null || Selectors.takes(affinity.getRequired(), node);
    }

    private static Optional<Taint> untolerated(Pod pod, Node node) {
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
                .filter(each -> "Ignore".equals(spread.getNodeAffinityPolicy()) || isSelected(pod, each))
                .filter(each -> !honoursTaints
                        || (untolerated(pod, each).isEmpty()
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
                        .forEach((resource, amount) -> sum.merge(resource, Quantities.parse(amount), how));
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
