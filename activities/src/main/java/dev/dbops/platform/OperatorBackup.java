package dev.dbops.platform;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.attempt.Finding;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.failure.Failures;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.Pods;
import dev.dbops.kubernetes.Redactor;
import dev.dbops.spi.BackupMethod;
import dev.dbops.temporal.Payloads;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.GenericKubernetesResourceList;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.client.dsl.NonNamespaceOperation;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.Watchable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** An operator's Backup resource, which reports in status.phase. */
public interface OperatorBackup extends BackupMethod {
    ClusterRef cluster();

    /** The Backups of the cluster's namespace. */
    NonNamespaceOperation<GenericKubernetesResource, GenericKubernetesResourceList, Resource<GenericKubernetesResource>>
            backups();

    /** Refuses where it cannot be told. */
    JsonNode spec();

    String apiVersion();

    /** Whether it is of this cluster, is under way, and will end. */
    boolean runs(GenericKubernetesResource backup, JsonNode json);

    /** The operator's words, if the Backup with this status has failed. */
    Optional<String> failure(JsonNode status);

    default Map<String, String> labels() {
        return Map.of();
    }

    @Override
    default void check() {
        spec();
    }

    @Override
    default Optional<String> running() {
        return backups().list().getItems().stream()
                .filter(backup -> !backup.isMarkedForDeletion() && runs(backup, json(backup)))
                .map(backup -> "Backup " + Pods.name(backup))
                .findFirst();
    }

    /** Never one that was used before: the data of a deleted Backup may still be stored under its name. */
    @Override
    default String nextName() {
        return BackupMethods.name(cluster().name(), UUID.randomUUID().toString());
    }

    @Override
    default void start(String name) {
        GenericKubernetesResource backup = new GenericKubernetesResource();
        backup.setApiVersion(apiVersion());
        backup.setKind("Backup");
        backup.setMetadata(new ObjectMetaBuilder()
                .withName(name)
                .withNamespace(cluster().namespace())
                .withLabels(labels())
                .build());
        backup.setAdditionalProperty("spec", spec());
        backups().resource(backup).create();
    }

    @Override
    default Finding<String> outcome(String name) {
        GenericKubernetesResource backup = backups().withName(name).get();
        if (backup == null || backup.isMarkedForDeletion()) {
            throw new PermanentFailure("Backup " + name + " has been deleted");
        }
        JsonNode status = json(backup).path("status");
        failure(status).ifPresent(words -> {
            throw new PermanentFailure("Backup " + name + " failed: " + Redactor.line(words) + Failures.NEXT
                    + "'kubectl describe -n " + cluster().namespace() + " backups."
                    + apiVersion().replaceFirst("/.*", "") + " " + name + "' shows all that its operator says");
        });
        String phase = status.path("phase").asText();
        return phase.equalsIgnoreCase("completed")
                ? Finding.found("Backup " + name)
                : Finding.notYet("Backup " + name
                        + (phase.isEmpty() ? " has not been taken up by its operator" : " is in the phase " + phase));
    }

    @Override
    default List<Watchable<? extends HasMetadata>> watched() {
        return List.of(backups());
    }

    private static JsonNode json(GenericKubernetesResource backup) {
        return Payloads.json().valueToTree(backup.getAdditionalProperties());
    }
}
