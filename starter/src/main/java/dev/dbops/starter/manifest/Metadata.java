package dev.dbops.starter.manifest;

import dev.dbops.cluster.Names;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** A document's namespace and name. If {@code generated}, the name is only a prefix, from generateName. */
public record Metadata(String namespace, String name, boolean generated) {
    private static final List<String> FIELDS = List.of(
            "name",
            "generateName",
            "namespace",
            "labels",
            "annotations",
            "finalizers",
            "ownerReferences",
            "uid",
            "resourceVersion",
            "generation",
            "creationTimestamp",
            "deletionTimestamp",
            "deletionGracePeriodSeconds",
            "managedFields",
            "selfLink");

    /** Reads a manifest's metadata. {@code flag} is the value of -n, which must match metadata.namespace if both are given. */
    static Metadata read(Field metadata, Optional<String> flag, Supplier<String> fallback) {
        metadata.required().only(FIELDS);
        Field namespace = metadata.get("namespace");
        if (!namespace.isEmpty()) {
            namespace.checked(() -> Names.requireNamespace(namespace.text()));
            if (flag.filter(given -> !given.equals(namespace.text())).isPresent()) {
                throw namespace.error("is " + namespace.text() + ", but -n says " + flag.get());
            }
        }
        boolean generated =
                metadata.get("name").isEmpty() && !metadata.get("generateName").isEmpty();
        Field name = metadata.get(generated ? "generateName" : "name");
        return new Metadata(
                namespace.isEmpty() ? fallback.get() : namespace.text(),
                generated
                        ? name.checked(() -> Names.require("object", name.text().replaceAll("-$", "")))
                        : name.name("object"),
                generated);
    }

    @Override
    public String toString() {
        return namespace + "/" + name;
    }
}
