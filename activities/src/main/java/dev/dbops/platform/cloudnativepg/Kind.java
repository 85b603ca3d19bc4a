package dev.dbops.platform.cloudnativepg;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.cluster.Resources;
import dev.dbops.temporal.Payloads;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.GenericKubernetesResourceList;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.MixedOperation;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import java.util.Map;
import java.util.TreeMap;

/** CloudNativePG's resources. They are reached without a model class, so that no field is ever dropped. */
enum Kind {
    CLUSTER("Cluster", "clusters"),
    BACKUP("Backup", "backups"),
    SCHEDULED_BACKUP("ScheduledBackup", "scheduledbackups"),
    POOLER("Pooler", "poolers");

    static final String GROUP = "postgresql.cnpg.io";

    private final String name;
    private final String plural;

    Kind(String name, String plural) {
        this.name = name;
        this.plural = plural;
    }

    MixedOperation<GenericKubernetesResource, GenericKubernetesResourceList, Resource<GenericKubernetesResource>> in(
            KubernetesClient api) {
        return api.genericKubernetesResources(new ResourceDefinitionContext.Builder()
                .withGroup(GROUP)
                .withVersion("v1")
                .withKind(name)
                .withPlural(plural)
                .withNamespaced(true)
                .build());
    }

    /** Its spec and status. */
    static JsonNode json(GenericKubernetesResource object) {
        return Payloads.json().valueToTree(object.getAdditionalProperties());
    }

    static Resources resources(JsonNode resources) {
        return new Resources(texts(resources.path("requests")), texts(resources.path("limits")));
    }

    static Map<String, String> texts(JsonNode object) {
        Map<String, String> texts = new TreeMap<>();
        object.forEachEntry((key, value) -> texts.put(key, value.asText()));
        return texts;
    }
}
