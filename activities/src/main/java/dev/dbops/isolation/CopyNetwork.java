package dev.dbops.isolation;

import dev.dbops.copy.Copy;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceBuilder;
import io.fabric8.kubernetes.api.model.ServicePortBuilder;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyBuilder;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyPeer;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicySpecBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;

/** Builds a copy's Services and NetworkPolicies from those of its source. */
public record CopyNetwork(Namespace namespace, Copy copy, Map<String, String> sourceLabels) {
    /** The label of the pods of a Job that runs against a copy. They must not have the copy's own labels, or its Services would select them. */
    public static final String CLIENT = "dbops.dev/copy-client";

    private static final String POD_NAME = "statefulset.kubernetes.io/pod-name";

    /** Returns the headless Service that gives the copy's pods their DNS names. */
    Service headless(String name) {
        return new ServiceBuilder()
                .withMetadata(CopyTemplate.metadata(copy, name))
                .withNewSpec()
                .withClusterIP("None")
                .withPublishNotReadyAddresses(true)
                .withSelector(CopyTemplate.labels(copy))
                .endSpec()
                .build();
    }

    /** Returns a ClusterIP Service for each client Service of the source. None is exposed outside Kubernetes, or has annotations for DNS. */
    List<Service> services(UnaryOperator<String> rename) {
        return namespace.services().stream()
                .filter(service -> SourceAddresses.maySelect(service, sourceLabels)
                        && !service.getSpec().getPorts().isEmpty())
                .map(service -> like(service, rename))
                .toList();
    }

    private Service like(Service original, UnaryOperator<String> rename) {
        Map<String, String> selector = CopyTemplate.labels(copy);
        original.getSpec().getSelector().forEach((key, value) -> {
            if (!sourceLabels.containsKey(key)) {
                selector.put(key, key.equals(POD_NAME) ? copy.name() + value.substring(value.lastIndexOf('-')) : value);
            }
        });
        return service(copy, rename.apply(Pods.name(original)), selector, original);
    }

    /** Returns a ClusterIP Service of the copy with another Service's ports. */
    public static Service service(Copy copy, String name, Map<String, String> selector, Service original) {
        return new ServiceBuilder()
                .withMetadata(CopyTemplate.metadata(copy, name))
                .withNewSpec()
                .withSelector(selector)
                .withPorts(original.getSpec().getPorts().stream()
                        .map(port ->
                                new ServicePortBuilder(port).withNodePort(null).build())
                        .toList())
                .endSpec()
                .build();
    }

    /**
     * Returns policies that protect the copy's data as the source's is protected, and one that lets its members and Jobs in. Returns none if no
     * policy applies, because the first would shut everyone else out.
     */
    public List<HasMetadata> policies(Map<String, String> podLabels) {
        LabelSelector own = new LabelSelector(List.of(), Map.of(Copy.LABEL, copy.id()));
        List<HasMetadata> policies = new ArrayList<>();
        Set<String> types = new TreeSet<>();
        for (NetworkPolicy policy : namespace.policies()) {
            LabelSelector selector = Objects.requireNonNullElse(policy.getSpec().getPodSelector(), new LabelSelector());
            boolean ofCopy = Namespace.selects(selector, podLabels);
            if (ofCopy || Namespace.selects(selector, sourceLabels)) {
                types.addAll(policy.getSpec().getPolicyTypes());
            }
            if (!ofCopy && Namespace.selects(selector, sourceLabels)) {
                policies.add(new NetworkPolicyBuilder()
                        .withMetadata(CopyTemplate.metadata(copy, copy.name() + "-like-" + Pods.name(policy)))
                        .withNewSpecLike(policy.getSpec())
                        .withPodSelector(own)
                        .endSpec()
                        .build());
            }
        }
        if (!types.isEmpty()) {
            NetworkPolicyPeer members = new NetworkPolicyPeer(null, null, own);
            NetworkPolicyPeer jobs =
                    new NetworkPolicyPeer(null, null, new LabelSelector(List.of(), Map.of(CLIENT, copy.id())));
            NetworkPolicySpecBuilder spec = new NetworkPolicySpecBuilder()
                    .withPodSelector(own)
                    .withPolicyTypes(List.copyOf(types))
                    .addNewIngress()
                    .withFrom(members, jobs)
                    .endIngress()
                    .addNewEgress()
                    .withTo(members)
                    .endEgress();
            policies.add(new NetworkPolicyBuilder()
                    .withMetadata(CopyTemplate.metadata(copy, copy.name() + "-own"))
                    .withSpec(spec.build())
                    .build());
        }
        return policies;
    }
}
