package dev.dbops.settings;

import dev.dbops.attempt.Faults;
import dev.dbops.attempt.Heartbeat;
import dev.dbops.cluster.Pending;
import dev.dbops.configuration.FileRef;
import dev.dbops.configuration.PodExec;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Speeds up ConfigMap and Secret updates in pods. The kubelet refreshes a pod's volumes about once a minute, or whenever the pod changes, so this
 * class "nudges" the kubelet by changing an annotation on the pod.
 */
final class Delivery {
    private static final String ANNOTATION = "dbops.dev/settings-delivery";

    private final String token;
    private Duration nextNudge = Duration.ZERO;
    private int nudges;

    /** {@code token} identifies this version of the configuration files. It goes into the annotation that makes the kubelet refresh a pod's volumes. */
    Delivery(String token) {
        this.token = token;
    }

    /** Annotates all pods, so that the kubelet refreshes their volumes now. Does nothing if no file has changed. */
    void start(ComponentConfig config, SettingsChange settings) {
        if (nudges == 0 && !settings.changedFiles().isEmpty()) {
            nudge(config, List.of());
        }
    }

    /** Returns the first member that still has an old file, or empty if none. If there is one, annotates pods to make the kubelet refresh them. */
    Optional<Pending> deliver(ComponentConfig config, SettingsChange settings, List<PodExec> members) {
        Map<FileRef, String> stored = settings.requireStoredIn(config.store());
        Map<String, FileRef> stale = ComponentConfig.askEach(members, member -> staleFile(config, member, stored));
        if (stale.isEmpty()) {
            return Optional.empty();
        }
        nudge(config, members);
        Map.Entry<String, FileRef> first = stale.entrySet().iterator().next();
        return Pending.of(first.getKey() + " does not have the stored "
                + first.getValue().name() + " yet; the kubelet has not refreshed its volume");
    }

    private static Optional<FileRef> staleFile(ComponentConfig config, PodExec member, Map<FileRef, String> stored) {
        return stored.keySet().stream()
                .filter(file -> config.mounted(file).refreshed())
                .filter(file -> member.file(file).stream().anyMatch(text -> !text.equals(stored.get(file))))
                .findFirst();
    }

    /**
     * Annotates pods so that the kubelet refreshes their volumes. The first call annotates every pod. Later calls, with back-off, annotate the
     * {@code awaited} pods again, because the kubelet may have refreshed them before its own cache had the new file.
     */
    private void nudge(ComponentConfig config, List<PodExec> awaited) {
        if (Heartbeat.spent().compareTo(nextNudge) < 0) {
            return;
        }
        nextNudge = Heartbeat.spent().plusSeconds(1L << Math.min(nudges++, 5));
        String patch = "{\"metadata\":{\"annotations\":{\"" + ANNOTATION + "\":\"" + token + "-"
                + System.currentTimeMillis() + "\"}}}";
        KubernetesClient api = config.state().api();
        for (PodExec member : config.running()) {
            boolean nudged =
                    Pods.annotation(member.pod(), ANNOTATION).orElse("").startsWith(token);
            if (!nudged || awaited.stream().anyMatch(one -> one.name().equals(member.name()))) {
                try {
                    api.pods().resource(member.pod()).patch(PatchContext.of(PatchType.JSON_MERGE), patch);
                } catch (KubernetesClientException failure) {
                    Faults.rethrowUnless(failure, 404);
                }
            }
        }
    }
}
