package dev.dbops.platform.kubeblocks;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dbops.attempt.Finding;
import dev.dbops.cluster.Pending;
import dev.dbops.component.ComponentState;
import dev.dbops.configuration.FileDiff;
import dev.dbops.configuration.FileDiff.Rendering;
import dev.dbops.configuration.FileRef;
import dev.dbops.configuration.MountedFile;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.failure.Refusal;
import dev.dbops.format.Syntax;
import dev.dbops.kubernetes.Pods;
import dev.dbops.platform.Document;
import dev.dbops.settings.Mounts;
import dev.dbops.spi.SettingsStore;
import dev.dbops.temporal.Payloads;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The database configuration files that KubeBlocks generates, and applies by a reload or a restart. KubeBlocks merges each parameter from
 * configFileParams into the current file, so deleting the parameter there undoes nothing: a rollback must first write back the old text.
 */
record RenderedSettings(SettingsObject desired, Definition definition, ComponentState state) implements SettingsStore {
    private static final String RESTART_HASH = "config.kubeblocks.io/restart-";
    private static final String PARAMETERS = "parameters";
    /** How long a restarted pod may fail before dbops gives up, since an image pull or a container start can fail a few times and then succeed. */
    private static final Duration TIME_TO_START = Duration.ofMinutes(1);

    @Override
    public List<MountedFile> files() {
        Set<String> rendered =
                desired.templates().stream().map(desired::configMapOf).collect(Collectors.toSet());
        Function<String, Set<String>> keys = name ->
                rendered.contains(name) ? desired.configMap(name).getData().keySet() : Set.of();
        return Mounts.files(state.podSpec(), keys::apply).stream()
                .filter(file -> rendered.contains(file.ref().configMap()))
                .toList();
    }

    @Override
    public String read(FileRef file) {
        return Optional.ofNullable(desired.configMap(file.configMap()).getData().get(file.name()))
                .orElseThrow(() -> new PermanentFailure("KubeBlocks no longer renders " + file
                        + ", so dbops cannot change it; check the component's configuration templates"));
    }

    @Override
    public List<String> requireWritable(Collection<FileRef> files) {
        return List.of();
    }

    @Override
    public boolean operated() {
        return true;
    }

    @Override
    public Optional<FileRef> fileFor(List<String> keys) {
        Map<FileRef, Constraint> governed = constraints();
        if (governed.size() > 1) {
            governed.values().removeIf(constraint -> !keys.stream().allMatch(constraint::knows));
        }
        return governed.size() == 1 ? governed.keySet().stream().findFirst() : Optional.empty();
    }

    @Override
    public Optional<Syntax> syntax(FileRef file) {
        return Optional.ofNullable(constraints().get(file)).flatMap(Constraint::syntax);
    }

    @Override
    public FileDiff prepare(FileDiff file, List<String> changed, Map<String, String> parameters) {
        Constraint constraint = constraints().get(file.ref());
        for (String key : changed) {
            if (constraint != null && constraint.forbids(key)) {
                throw new Refusal(key + " is one of the immutableParameters of "
                        + file.ref().name() + ", so it cannot be changed");
            }
        }
        ObjectNode former = JsonNodeFactory.instance.objectNode();
        former.set("entry", desired.entry(file.ref()));
        former.set("hashes", Payloads.json().valueToTree(restartHashes()));
        Rendering rendering = new Rendering(constraint == null ? Map.of() : parameters, former.toString(), false);
        return new FileDiff(file.ref(), file.syntax(), file.before(), file.after(), rendering);
    }

    @Override
    public void write(List<FileDiff> versions) {
        Map<FileRef, ObjectNode> first = new LinkedHashMap<>();
        Map<FileRef, ObjectNode> then = new LinkedHashMap<>();
        Optional<JsonNode> formerHashes = Optional.empty();
        for (FileDiff file : versions) {
            Rendering rendering = file.rendering();
            ObjectNode whole = JsonNodeFactory.instance.objectNode().put("content", file.after());
            if (rendering != null && rendering.back()) {
                JsonNode former = Document.parse(rendering.formerState());
                first.put(file.ref(), whole);
                then.put(file.ref(), formerEntry(file.ref(), former, rendering));
                formerHashes = Optional.of(former.path("hashes"));
            } else if (rendering == null || rendering.parameters().isEmpty()) {
                first.put(file.ref(), whole);
            } else {
                ObjectNode entry = desired.entry(file.ref());
                rendering.parameters().forEach(entry.withObjectProperty(PARAMETERS)::put);
                first.put(file.ref(), entry);
            }
        }
        desired.request(first);
        if (formerHashes.isPresent()) {
            desired.request(then);
            restoreRestartHashes(then.keySet(), formerHashes.get());
        }
    }

    /** Returns the file's configFileParams entry as it was before dbops changed it, plus any parameters that someone else has added since. */
    private ObjectNode formerEntry(FileRef file, JsonNode former, Rendering ours) {
        ObjectNode entry = former.path("entry").deepCopy();
        desired.entry(file).path(PARAMETERS).properties().stream()
                .filter(parameter -> !ours.parameters().containsKey(parameter.getKey()))
                .forEach(parameter ->
                        entry.withObjectProperty(PARAMETERS).set(parameter.getKey(), parameter.getValue()));
        return entry;
    }

    /** Restores the pod template's config hash annotations after a rollback. KubeBlocks keeps the failed change's hash, and would restart every pod. */
    private void restoreRestartHashes(Set<FileRef> files, JsonNode formerHashes) {
        ClusterObject cluster = desired.cluster();
        if (files.stream().allMatch(desired::countsAsApplied)) {
            cluster.waitFor("KubeBlocks to drop the change", desired.resource())
                    .until(() -> Finding.unless(unapplied(files)));
            cluster.annotateTemplate(desired.component(), present -> {
                Map<String, @Nullable String> restored = new HashMap<>();
                for (String key : hashesIn(present).keySet()) {
                    restored.put(key, formerHashes.path(key).textValue());
                }
                return restored;
            });
            cluster.release()
                    .dropAbandonedAnnotations(cluster, desired.component(), key -> key.startsWith(RESTART_HASH));
        }
        ComponentObjects.deleteStuckPods(cluster, desired.component());
    }

    /** Reports what KubeBlocks still has to do to apply the files. Checks every expected pod, because KubeBlocks' status ignores missing pods. */
    @Override
    public Optional<Pending> unfinished(Collection<FileRef> files) {
        Map<String, String> hashes = restartHashes();
        Predicate<Pod> restarted = pod ->
                hashes.entrySet().stream().allMatch(hash -> Pods.hasAnnotation(pod, hash.getKey(), hash.getValue()));
        for (Pod pod : state.pods()) {
            Optional<String> failure = Pods.cannotStart(pod);
            if (restarted.test(pod) && hadTimeToStart(pod) && failure.isPresent()) {
                throw new PermanentFailure(Pods.name(pod) + " " + failure.get() + "; see its logs");
            }
        }
        List<String> waiting =
                state.pods().stream().filter(restarted.negate()).map(Pods::name).toList();
        if (state.workload().heldRollout() != null && waiting.stream().anyMatch(state.outdated()::contains)) {
            // dbops has suspended KubeBlocks' rollout and restarts these pods itself, so do not wait for them here.
            return Optional.ofNullable(state.workload().pending()).map(Pending::new);
        }
        for (String name : state.expected()) {
            Optional<Pod> pod = state.pod(name);
            if (pod.filter(Pods::ready).isEmpty()) {
                return Pending.of(name + " " + pod.map(Pods::whyNotReady).orElse("has no pod"));
            }
        }
        return waiting.isEmpty() ? unapplied(files) : Pending.of("KubeBlocks has yet to restart " + waiting.get(0));
    }

    private Optional<Pending> unapplied(Collection<FileRef> files) {
        return files.stream().flatMap(file -> desired.unfinished(file).stream()).findFirst();
    }

    private static boolean hadTimeToStart(Pod pod) {
        Instant created = Instant.parse(pod.getMetadata().getCreationTimestamp());
        return created.plus(TIME_TO_START).isBefore(Instant.now());
    }

    private Map<String, String> restartHashes() {
        Optional<Document> workload = desired.cluster().workload(desired.component());
        return hashesIn(workload.map(ClusterObject::templateAnnotations).orElse(Map.of()));
    }

    private static Map<String, String> hashesIn(Map<String, String> annotations) {
        Map<String, String> hashes = new TreeMap<>(annotations);
        hashes.keySet().removeIf(key -> !key.startsWith(RESTART_HASH));
        return hashes;
    }

    private Map<FileRef, Constraint> constraints() {
        ClusterObject cluster = desired.cluster();
        Map<FileRef, Constraint> all = new LinkedHashMap<>();
        for (JsonNode template : desired.templates()) {
            String name = desired.configMapOf(template);
            Set<String> files = desired.configMap(name).getData().keySet();
            cluster.release()
                    .constraints(cluster.api(), definition, template, files)
                    .forEach((file, constraint) -> all.put(new FileRef(name, file), constraint));
        }
        return all;
    }
}
