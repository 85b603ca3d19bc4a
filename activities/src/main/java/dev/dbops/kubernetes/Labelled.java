package dev.dbops.kubernetes;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.KubernetesResourceList;
import io.fabric8.kubernetes.client.dsl.MixedOperation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lists the objects that match a label selector. */
public final class Labelled {
    private Labelled() {}

    /** In one namespace or, where that is null, in all. */
    public static <T extends HasMetadata, L extends KubernetesResourceList<T>> List<T> list(
            MixedOperation<T, L, ?> kind, @Nullable String namespace, String selector) {
        return (namespace == null ? kind.inAnyNamespace() : kind.inNamespace(namespace))
                .withLabelSelector(selector)
                .list()
                .getItems();
    }
}
