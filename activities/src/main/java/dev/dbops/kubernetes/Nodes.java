package dev.dbops.kubernetes;

import static java.util.stream.Collectors.toMap;

import com.google.common.collect.Lists;
import dev.dbops.attempt.Faults;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodList;
import io.fabric8.kubernetes.api.model.Taint;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.AnyNamespaceOperation;
import io.fabric8.kubernetes.client.dsl.PodResource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Reads Kubernetes nodes, allowing for a worker that lacks the RBAC permission to do so. */
public final class Nodes {
    public static final String CORDON_TAINT = "node.kubernetes.io/unschedulable";

    /** Those of Karpenter, before and since 1.0, and of the Cluster Autoscaler. */
    private static final Set<String> AUTOSCALER_TAINTS =
            Set.of("karpenter.sh/disruption", "karpenter.sh/disrupted", "ToBeDeletedByClusterAutoscaler");

    private Nodes() {}

    /** Whether the node is cordoned, or an autoscaler has tainted it because it is about to drain it. */
    public static boolean cordoned(Node node) {
        return unschedulable(node) || cordonTaint(node).isPresent();
    }

    /** Returns the taint that marks the node as cordoned. Kubernetes adds and removes its own a moment after spec.unschedulable. */
    public static Optional<Taint> cordonTaint(Node node) {
        return Stream.ofNullable(node.getSpec())
                .flatMap(spec -> spec.getTaints().stream())
                .filter(taint -> AUTOSCALER_TAINTS.contains(taint.getKey())
                        || (taint.getKey().equals(CORDON_TAINT) && unschedulable(node)))
                .findFirst();
    }

    public static boolean unschedulable(Node node) {
        return node.getSpec() != null && Boolean.TRUE.equals(node.getSpec().getUnschedulable());
    }

    /** Returns the named nodes that are cordoned, or none if the worker may not read nodes. */
    public static Set<String> cordonedAmong(KubernetesClient api, Set<String> names) {
        return Pods.namesWhere(readable(api, names).values(), Nodes::cordoned);
    }

    /** Returns the named nodes that exist, keyed by name, or an empty map if the worker may not read nodes. */
    public static Map<String, Node> readable(KubernetesClient api, Set<String> names) {
        try {
            return names.stream()
                    .flatMap(
                            name -> Stream.ofNullable(api.nodes().withName(name).get()))
                    .collect(toMap(Pods::name, node -> node));
        } catch (KubernetesClientException failure) {
            Faults.rethrowUnless(failure, 403);
            return Map.of();
        }
    }

    /** Returns the node's pods that have not finished, in the namespaces that the worker serves. */
    public static List<Pod> podsOn(Kubernetes kubernetes, String node) {
        var pods = kubernetes.api().pods();
        List<? extends AnyNamespaceOperation<Pod, PodList, PodResource>> served =
                kubernetes.namespaces().isEmpty()
                        ? List.of(pods.inAnyNamespace())
                        : Lists.transform(kubernetes.namespaces(), pods::inNamespace);
        return served.stream()
                .flatMap(each -> each.withField("spec.nodeName", node).list().getItems().stream())
                .filter(pod -> !Pods.finished(pod))
                .toList();
    }
}
