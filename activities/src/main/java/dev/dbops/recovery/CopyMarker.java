package dev.dbops.recovery;

import dev.dbops.copy.Copy;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.isolation.CopyTemplate;
import dev.dbops.isolation.Namespace;
import dev.dbops.kubernetes.Lookup;
import dev.dbops.kubernetes.Pods;
import dev.dbops.operation.Restored;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The ConfigMap that is created before a copy and deleted after it. It reserves the name, says whether the copy may still be removed or written to,
 * and holds the manifests for git.
 */
record CopyMarker(KubernetesClient api, Copy copy) {
    private static final String STATE = "dbops.dev/copy-state";
    private static final String TEMPORARY = "temporary";

    /** A ConfigMap holds 1 MiB. */
    private static final int MOST_CHARACTERS = 300_000;

    String name() {
        return copy.name() + "-manifests";
    }

    ConfigMap build(List<HasMetadata> objects, String operation) {
        return new ConfigMapBuilder()
                .withMetadata(CopyTemplate.metadata(copy, name()))
                .editMetadata()
                .addToAnnotations(STATE, TEMPORARY)
                .addToAnnotations(Restored.OPERATION, operation)
                .endMetadata()
                .withData(copy.scratch() ? Map.of() : Map.of(Restored.MANIFESTS_KEY, yaml(objects)))
                .build();
    }

    Optional<ConfigMap> find() {
        return Lookup.find(api.configMaps(), copy.namespace(), name())
                .filter(found -> Pods.hasLabel(found, Copy.LABEL, copy.id()));
    }

    static boolean isTemporary(ConfigMap marker) {
        return Pods.hasAnnotation(marker, STATE, TEMPORARY);
    }

    /** Returns how long the copy has existed. Fails once it has been kept, as it may be in use by then, and a workflow can be reset to any step. */
    Duration requireTemporary() {
        ConfigMap marker = find().filter(CopyMarker::isTemporary)
                .orElseThrow(() -> new PermanentFailure(
                        copy.title() + " has been removed, or is already complete, so dbops no longer writes to it"));
        return Duration.between(Instant.parse(marker.getMetadata().getCreationTimestamp()), Instant.now());
    }

    void keep() {
        ConfigMap marker = find().orElseThrow(() -> new PermanentFailure("ConfigMap " + name() + " has been deleted"));
        if (marker.getMetadata().getAnnotations().remove(STATE) != null) {
            api.resource(marker).update();
        }
    }

    private String yaml(List<HasMetadata> objects) {
        StringBuilder comments = new StringBuilder();
        StringBuilder documents = new StringBuilder();
        for (HasMetadata object : objects) {
            String text = object instanceof Secret
                    ? ""
                    : api.getKubernetesSerialization().asYaml(object);
            if (text.isEmpty()
                    || (object instanceof ConfigMap && documents.length() + text.length() > MOST_CHARACTERS)) {
                comments.append("# Not shown: " + Namespace.title(object)
                        + (text.isEmpty()
                                ? "; export this one, as the source's may lead to the source"
                                : ", which is too large")
                        + "\n");
            } else {
                documents.append(text);
            }
        }
        return comments.toString() + documents;
    }
}
