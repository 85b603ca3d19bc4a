package dev.dbops.settings;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dbops.cluster.ClusterRef;
import dev.dbops.component.ComponentState;
import dev.dbops.configuration.FileDiff;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.Digests;
import dev.dbops.temporal.Payloads;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.api.model.SecretList;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.NonNamespaceOperation;
import io.fabric8.kubernetes.client.dsl.Resource;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** A cluster's saved settings: one Secret for each operation and component, holding the previous files by name. */
final class SettingsHistory {
    static final int KEPT = 10;

    private static final String CLUSTER = "dbops.dev/settings-of";
    private static final String COMPONENT = "dbops.dev/component";
    private static final String OPERATION = "dbops.dev/operation";
    private static final String SEQUENCE = "dbops.dev/sequence";
    private static final String OUTCOME = "dbops.dev/outcome";
    private static final String CHANGE = "dbops-change.json.gz";

    private final NonNamespaceOperation<Secret, SecretList, Resource<Secret>> secrets;
    private final ClusterRef cluster;

    SettingsHistory(KubernetesClient client, ClusterRef cluster) {
        this.secrets = client.secrets().inNamespace(cluster.namespace());
        this.cluster = cluster;
    }

    /** @param open whether its operation has yet to see either the new or the previous settings in effect */
    record Backup(
            String name, String operation, String component, long sequence, boolean open, SettingsChange settings) {}

    /** Newest first. */
    List<Backup> all() {
        return secrets.withLabel(CLUSTER, label()).list().getItems().stream()
                .filter(secret -> secret.getData().containsKey(CHANGE))
                .map(SettingsHistory::read)
                .sorted(Comparator.comparingLong(Backup::sequence).reversed())
                .toList();
    }

    List<Backup> of(String component) {
        return all().stream()
                .filter(backup -> backup.component().equals(component))
                .toList();
    }

    Optional<Backup> find(String run, String component) {
        return Optional.ofNullable(secrets.withName(name(run, component)).get()).map(SettingsHistory::read);
    }

    /** Operations that changed nothing do not count towards the ten. */
    Backup save(String operation, String run, ComponentState state, SettingsChange settings, List<Backup> earlier) {
        String component = state.component();
        HasMetadata owner = state.resource();
        Secret secret = new SecretBuilder()
                .withNewMetadata()
                .withName(name(run, component))
                .addToLabels(CLUSTER, label())
                .addToAnnotations(Map.of(OPERATION, operation, COMPONENT, component))
                .addToAnnotations(
                        SEQUENCE,
                        String.valueOf(earlier.isEmpty() ? 1 : earlier.get(0).sequence() + 1))
                .addNewOwnerReference()
                .withApiVersion(owner.getApiVersion())
                .withKind(owner.getKind())
                .withName(owner.getMetadata().getName())
                .withUid(owner.getMetadata().getUid())
                .endOwnerReference()
                .endMetadata()
                .withData(data(settings))
                .build();
        secrets.resource(secret).create();
        List<Backup> kept = earlier.stream()
                .filter(backup -> backup.settings().changes())
                .limit(settings.changes() ? KEPT - 1 : KEPT)
                .toList();
        earlier.stream()
                .filter(backup -> !kept.contains(backup))
                .forEach(backup -> secrets.withName(backup.name()).delete());
        return read(secret);
    }

    void close(String run, String component, String outcome) {
        Secret secret = secrets.withName(name(run, component)).get();
        if (secret != null && secret.getMetadata().getAnnotations().put(OUTCOME, outcome) == null) {
            secrets.resource(secret).update();
        }
    }

    private static String name(String run, String component) {
        return "dbops-settings-" + Digests.sha256(run + "/" + component).substring(0, 16);
    }

    private String label() {
        return Digests.dnsLabel(cluster.name());
    }

    private static Map<String, String> data(SettingsChange settings) {
        Map<String, String> data = new LinkedHashMap<>();
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (GZIPOutputStream out = new GZIPOutputStream(packed)) {
            Payloads.json().writeValue(out, settings);
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        data.put(CHANGE, Base64.getEncoder().encodeToString(packed.toByteArray()));
        for (FileDiff file : settings.files()) {
            String name = file.ref().name();
            data.put(
                    data.containsKey(name) ? file.ref().configMap() + "." + name : name,
                    Base64.getEncoder().encodeToString(file.before().getBytes(UTF_8)));
        }
        return data;
    }

    private static Backup read(Secret secret) {
        String name = secret.getMetadata().getName();
        Map<String, String> notes = secret.getMetadata().getAnnotations();
        byte[] packed = Base64.getDecoder().decode(secret.getData().getOrDefault(CHANGE, ""));
        try (GZIPInputStream in = new GZIPInputStream(new ByteArrayInputStream(packed))) {
            return new Backup(
                    name,
                    notes.getOrDefault(OPERATION, ""),
                    notes.getOrDefault(COMPONENT, ""),
                    Long.parseLong(notes.getOrDefault(SEQUENCE, "0")),
                    !notes.containsKey(OUTCOME),
                    Payloads.json().readValue(in, SettingsChange.class));
        } catch (IOException | NumberFormatException damaged) {
            throw new PermanentFailure("Secret " + name + " no longer holds what dbops saved in it; delete it");
        }
    }
}
