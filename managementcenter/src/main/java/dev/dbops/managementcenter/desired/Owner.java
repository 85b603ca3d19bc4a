package dev.dbops.managementcenter.desired;

import dev.dbops.managementcenter.CenterRef;
import dev.dbops.managementcenter.spec.ManagementCenterSpec;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.OwnerReference;
import java.util.Map;
import java.util.TreeMap;

/** A ManagementCenter resource, as the source of the names, labels and owner references of the objects that dbops creates for it. */
public record Owner(CenterRef ref, String uid, ManagementCenterSpec spec) {
    public static final String API_VERSION = "hazelcast.com/v1alpha1";
    public static final String KIND = "ManagementCenter";
    public static final String INSTANCE_LABEL = "app.kubernetes.io/instance";

    /**
     * The labels that Hazelcast's operator uses. dbops needs the same labels to take over a StatefulSet from that operator, because
     * a StatefulSet's selector is immutable.
     */
    public static final Map<String, String> COMMON_LABELS = Map.of(
            "app.kubernetes.io/name", "management-center",
            "app.kubernetes.io/managed-by", "hazelcast-platform-operator");

    Map<String, String> selector() {
        Map<String, String> selector = new TreeMap<>(COMMON_LABELS);
        selector.put(INSTANCE_LABEL, ref.name());
        return selector;
    }

    Map<String, String> labels() {
        Map<String, String> labels = new TreeMap<>(spec.labels());
        labels.putAll(selector());
        return labels;
    }

    ObjectMeta metadata(Map<String, String> annotations) {
        return new ObjectMetaBuilder()
                .withNamespace(ref.namespace())
                .withName(ref.name())
                .withLabels(labels())
                .withAnnotations(new TreeMap<>(annotations))
                .addToOwnerReferences(new OwnerReference(API_VERSION, true, true, KIND, ref.name(), uid))
                .build();
    }
}
