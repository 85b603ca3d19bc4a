package dev.dbops.platform;

import com.fasterxml.jackson.databind.JsonNode;
import dev.dbops.attempt.Finding;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.failure.Failures;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.Redactor;
import dev.dbops.spi.BackupMethod;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.NonNamespaceOperation;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.Watchable;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/** A backup taken through an operator's Backup resource, whose progress is in status.phase. */
public interface OperatorBackup extends BackupMethod {
    ClusterRef cluster();

    KubernetesClient client();

    /** Returns the API group, version and kind of the operator's Backup resource. */
    Kind kind();

    /** Returns the spec for a new Backup resource. Throws a Refusal if it is unclear which backup method to use. */
    JsonNode spec();

    /** Whether the Backup belongs to this cluster. */
    boolean owns(Document backup);

    /** Whether the Backup belongs to this cluster, is in progress, and will finish. */
    boolean runs(Document backup);

    /** Returns the operator's error message from a Backup's status, or empty if the Backup has not failed. */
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
        return kind().list(client(), cluster().namespace()).stream()
                .filter(backup -> !backup.resource().isMarkedForDeletion() && runs(backup))
                .map(backup -> "Backup " + backup.name())
                .findFirst();
    }

    /** Returns a random Backup name. Names are never reused, because a deleted Backup's data may still be stored under its name. */
    @Override
    default String nextName(String revision) {
        return BackupMethods.name(cluster().name(), UUID.randomUUID().toString());
    }

    @Override
    default void start(String name) {
        GenericKubernetesResource backup = new GenericKubernetesResource();
        backup.setApiVersion(kind().group() + "/" + kind().version());
        backup.setKind(kind().name());
        backup.setMetadata(new ObjectMetaBuilder()
                .withName(name)
                .withNamespace(cluster().namespace())
                .withLabels(labels())
                .withAnnotations(Managers.NOT_FROM_GIT)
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
        JsonNode status = Document.of(backup).at("/status");
        Optional<String> failure = failure(status);
        if (failure.isPresent()) {
            throw new PermanentFailure("Backup " + name + " failed: " + Redactor.line(failure.get()) + Failures.NEXT
                    + "'kubectl describe -n " + cluster().namespace() + " backups."
                    + kind().group() + " " + name + "' shows the operator's full message");
        }
        String phase = status.path("phase").asText();
        return phase.equalsIgnoreCase("completed")
                ? Finding.found("Backup " + name)
                : Finding.notYet("Backup " + name
                        + (phase.isEmpty() ? " has not been started by its operator" : " is in the phase " + phase));
    }

    @Override
    default List<Watchable<? extends HasMetadata>> watched() {
        return List.of(backups());
    }

    default NonNamespaceOperation<GenericKubernetesResource, ?, Resource<GenericKubernetesResource>> backups() {
        return kind().in(client(), cluster().namespace());
    }

    @Override
    default Optional<Instant> lastCompleted() {
        return kind().list(client(), cluster().namespace()).stream()
                .filter(this::owns)
                .flatMap(backup -> completedAt(backup).stream())
                .max(Comparator.naturalOrder());
    }

    static Optional<Instant> completedAt(Document backup) {
        return Stream.of(backup.text("/status/stoppedAt"), backup.text("/status/completionTimestamp"))
                .filter(time -> !time.isEmpty() && backup.text("/status/phase").equalsIgnoreCase("completed"))
                .findFirst()
                .map(Instant::parse);
    }
}
