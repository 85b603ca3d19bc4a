package dev.dbops.settings;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dbops.attempt.Heartbeat;
import dev.dbops.cluster.ClusterRef;
import dev.dbops.component.ComponentState;
import dev.dbops.configuration.FileDiff;
import dev.dbops.configuration.FileRef;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.failure.Refusal;
import dev.dbops.kubernetes.Digests;
import dev.dbops.kubernetes.Lookup;
import dev.dbops.kubernetes.Pods;
import dev.dbops.temporal.Payloads;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** A component's past settings changes. Each operation saves its change, and the previous text of each file, in its own Secret. */
final class SettingsHistory {
    private static final int KEPT = 10;

    private static final String CLUSTER = "dbops.dev/settings-of";
    private static final String COMPONENT = "dbops.dev/component";
    private static final String OPERATION = "dbops.dev/operation";
    private static final String SEQUENCE = "dbops.dev/sequence";
    private static final String OUTCOME = "dbops.dev/outcome";
    private static final String CHANGE = "dbops-change.json.gz";

    private record Entry(
            String name, String operation, String component, long sequence, boolean verified, SettingsChange change) {}

    private final KubernetesClient api;
    private final ClusterRef cluster;

    /** The saved settings changes, newest first. */
    private final List<Entry> entries;

    /** The files that this workflow run has changed, for any component. */
    private final List<FileDiff> ofThisRun;

    SettingsHistory(KubernetesClient api, ClusterRef cluster, String component) {
        this.api = api;
        this.cluster = cluster;
        List<Entry> all = all(api, cluster).toList();
        this.entries = all.stream()
                .filter(entry -> entry.component().equals(component))
                .toList();
        this.ofThisRun = all.stream()
                .filter(entry ->
                        entry.name().equals(secretName(Heartbeat.runId().orElse(""), entry.component())))
                .flatMap(entry -> entry.change().files().stream())
                .toList();
    }

    static List<String> componentsSavedBy(KubernetesClient api, ClusterRef cluster, String operation) {
        List<String> components = all(api, cluster)
                .filter(entry -> entry.operation().equals(operation))
                .map(Entry::component)
                .distinct()
                .toList();
        if (components.isEmpty()) {
            throw nothingSaved(operation);
        }
        return components;
    }

    /** Returns the name of the Secret in which a workflow run saves its settings change for a component. */
    static String secretName(String run, String component) {
        return "dbops-settings-" + Digests.sha256(run + "/" + component).substring(0, 16);
    }

    static Optional<SettingsChange> find(KubernetesClient api, String namespace, String name) {
        return Lookup.find(api.secrets(), namespace, name)
                .map(secret -> read(secret).change());
    }

    /** Annotates the Secret that records a settings change with the outcome: "applied" if the new settings took effect, or "restored" after a rollback. */
    static void recordOutcome(KubernetesClient api, String namespace, String name, String outcome) {
        Secret secret = Lookup.find(api.secrets(), namespace, name).orElse(null);
        if (secret != null && secret.getMetadata().getAnnotations().put(OUTCOME, outcome) == null) {
            api.secrets().inNamespace(namespace).resource(secret).update();
        }
    }

    /** Returns the settings change that an operation saved. If a Temporal workflow reset made it save a second, empty change, returns the non-empty one. */
    SettingsChange savedBy(String operation) {
        return entries.stream()
                .filter(entry -> entry.operation().equals(operation))
                .map(Entry::change)
                .max(Comparator.comparing(SettingsChange::changes))
                .orElseThrow(() -> nothingSaved(operation));
    }

    /** Returns a file's text as it was before this run changed it for another component that mounts it too, so that each can roll it back. */
    String beforeThisRun(FileRef file, String text) {
        return ofThisRun.stream()
                .filter(diff -> diff.ref().equals(file) && diff.isAfter(text))
                .map(FileDiff::before)
                .findFirst()
                .orElse(text);
    }

    /** Returns the names of all settings that a past change set from a Secret, as a mutable set. */
    Set<String> secretKeys() {
        Set<String> keys = new TreeSet<>();
        entries.forEach(entry -> keys.addAll(entry.change().secretKeys()));
        return keys;
    }

    /** Returns a warning if the latest operation wrote settings but ended before verifying that they took effect. */
    Optional<String> unverifiedChange() {
        Entry last = entries.isEmpty() ? null : entries.get(0);
        return last == null || last.verified() || !last.change().changes()
                ? Optional.empty()
                : Optional.of(last.operation()
                        + " wrote settings and did not verify that they took effect; the previous ones are in Secret "
                        + last.name());
    }

    /** Returns the files whose latest change was never verified: a pod may have the new file without its program having loaded it. */
    Set<FileRef> unverifiedFiles() {
        Map<FileRef, Boolean> verified = new HashMap<>();
        entries.forEach(entry -> entry.change().refs().forEach(file -> verified.putIfAbsent(file, entry.verified())));
        verified.values().removeIf(Boolean::booleanValue);
        return verified.keySet();
    }

    /** Saves a settings change in a new Secret. Deletes older Secrets beyond the latest {@link #KEPT}, and those that record no change. */
    SettingsChange save(String name, String operation, ComponentState state, SettingsChange settings) {
        HasMetadata owner = state.resource();
        long sequence = entries.isEmpty() ? 1 : entries.get(0).sequence() + 1;
        Secret secret = new SecretBuilder()
                .withNewMetadata()
                .withName(name)
                .addToLabels(CLUSTER, Digests.dnsLabel(cluster.name()))
                .addToAnnotations(Map.of(OPERATION, operation, COMPONENT, state.component(), SEQUENCE, "" + sequence))
                .addNewOwnerReference()
                .withApiVersion(owner.getApiVersion())
                .withKind(owner.getKind())
                .withName(owner.getMetadata().getName())
                .withUid(Pods.uid(owner))
                .endOwnerReference()
                .endMetadata()
                .withData(data(settings))
                .build();
        var secrets = api.secrets().inNamespace(cluster.namespace());
        secrets.resource(secret).create();
        int kept = settings.changes() ? 1 : 0;
        for (Entry entry : entries) {
            if (!entry.change().changes() || ++kept > KEPT) {
                secrets.withName(entry.name()).delete();
            }
        }
        return read(secret).change();
    }

    private static Refusal nothingSaved(String operation) {
        return new Refusal("no settings saved by " + operation + " are left: it wrote none, or is not among the last "
                + KEPT + " settings changes, which are all that dbops keeps");
    }

    private static Stream<Entry> all(KubernetesClient api, ClusterRef cluster) {
        var secrets = api.secrets().inNamespace(cluster.namespace());
        return secrets.withLabel(CLUSTER, Digests.dnsLabel(cluster.name())).list().getItems().stream()
                .filter(secret -> secret.getData().containsKey(CHANGE))
                .map(SettingsHistory::read)
                .sorted(Comparator.comparingLong(Entry::sequence).reversed());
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

    private static Entry read(Secret secret) {
        String name = secret.getMetadata().getName();
        Map<String, String> notes = secret.getMetadata().getAnnotations();
        byte[] packed = Base64.getDecoder().decode(secret.getData().getOrDefault(CHANGE, ""));
        try (GZIPInputStream in = new GZIPInputStream(new ByteArrayInputStream(packed))) {
            return new Entry(
                    name,
                    notes.getOrDefault(OPERATION, ""),
                    notes.getOrDefault(COMPONENT, ""),
                    Long.parseLong(notes.getOrDefault(SEQUENCE, "0")),
                    notes.containsKey(OUTCOME),
                    Payloads.json().readValue(in, SettingsChange.class));
        } catch (IOException | NumberFormatException damaged) {
            throw new PermanentFailure("Secret " + name
                    + " no longer holds what dbops saved in it (the record of a settings change); delete it");
        }
    }
}
