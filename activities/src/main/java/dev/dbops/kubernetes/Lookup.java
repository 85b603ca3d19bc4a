package dev.dbops.kubernetes;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.KubernetesResourceList;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.ListOptionsBuilder;
import io.fabric8.kubernetes.client.dsl.MixedOperation;
import io.fabric8.kubernetes.client.dsl.Resource;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

public final class Lookup {
    private static final long PAGE = 500;

    private Lookup() {}

    public static <T extends HasMetadata> Optional<T> find(
            MixedOperation<T, ?, ? extends Resource<T>> kind, String namespace, String name) {
        return Optional.ofNullable(kind.inNamespace(namespace).withName(name).get());
    }

    public static <T extends HasMetadata, L extends KubernetesResourceList<T>> List<T> list(
            MixedOperation<T, L, ?> kind, String namespace, LabelSelector selector) {
        return kind.inNamespace(namespace).withLabelSelector(selector).list().getItems();
    }

    /** Lists the objects that match a label selector, in one namespace or, if the namespace is null, in all. */
    public static <T extends HasMetadata, L extends KubernetesResourceList<T>> List<T> list(
            MixedOperation<T, L, ?> kind, @Nullable String namespace, String selector) {
        var objects = namespace == null ? kind.inAnyNamespace() : kind.inNamespace(namespace);
        return objects.withLabelSelector(selector).list().getItems();
    }

    /** Like {@link #list}, but from the API server's cache, which may be a moment behind. */
    public static <T extends HasMetadata, L extends KubernetesResourceList<T>> List<T> listCached(
            MixedOperation<T, L, ?> kind, String namespace, String selector) {
        return kind.inNamespace(namespace)
                .withLabelSelector(selector)
                .list(new ListOptionsBuilder().withResourceVersion("0").build())
                .getItems();
    }

    /** Like {@link #list}, but reads a page at a time, so that thousands of objects need not be in memory at once. */
    public static <T extends HasMetadata, L extends KubernetesResourceList<T>> void forEach(
            MixedOperation<T, L, ?> kind, @Nullable String namespace, String selector, Consumer<? super T> action) {
        var objects =
                (namespace == null ? kind.inAnyNamespace() : kind.inNamespace(namespace)).withLabelSelector(selector);
        String next = null;
        do {
            L page = objects.list(
                    new ListOptionsBuilder().withLimit(PAGE).withContinue(next).build());
            page.getItems().forEach(action);
            next = page.getMetadata() == null ? null : page.getMetadata().getContinue();
        } while (next != null && !next.isEmpty());
    }
}
