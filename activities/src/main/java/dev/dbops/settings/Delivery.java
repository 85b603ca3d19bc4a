package dev.dbops.settings;

import dev.dbops.attempt.Faults;
import dev.dbops.attempt.Heartbeat;
import dev.dbops.attempt.Parallel;
import dev.dbops.configuration.FileRef;
import dev.dbops.configuration.PodExec;
import dev.dbops.kubernetes.Pods;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Hurries stored files into pods. The kubelet refreshes a pod's volumes once a minute, or whenever the pod changes. */
final class Delivery {
    private static final String ANNOTATION = "dbops.dev/settings-delivery";

    private final String token;
    private Duration nextNudge = Duration.ZERO;
    private int nudges;

    /** @param token the same for every delivery of one version of the files */
    Delivery(String token) {
        this.token = token;
    }

    /** Prompts the kubelets that have not been, where a file is sure to be missing. */
    void start(ComponentConfig config, Inspector inspector) {
        if (nudges == 0 && inspector.changesFiles()) {
            nudge(config, List.of());
        }
    }

    /** Which of these members lacks which file, if any does; its kubelet is then prompted. */
    Optional<String> outstanding(ComponentConfig config, Inspector inspector, List<PodExec> members) {
        Map<FileRef, String> stored = inspector.storedFiles();
        List<Optional<FileRef>> missing = Parallel.map(members, member -> inspector.undelivered(member, stored));
        for (int i = 0; i < members.size(); i++) {
            if (missing.get(i).isPresent()) {
                nudge(config, members);
                return Optional.of(members.get(i).name() + " does not have the stored "
                        + missing.get(i).get().name());
            }
        }
        return Optional.empty();
    }

    /** The first nudge goes to every member, so that their files travel together. One can come before the kubelet's cache. */
    private void nudge(ComponentConfig config, List<PodExec> awaited) {
        if (Heartbeat.spent().compareTo(nextNudge) < 0) {
            return;
        }
        nextNudge = Heartbeat.spent().plusSeconds(1L << Math.min(nudges++, 5));
        String patch = "{\"metadata\":{\"annotations\":{\"" + ANNOTATION + "\":\"" + token + "-"
                + System.currentTimeMillis() + "\"}}}";
        for (PodExec member : config.running()) {
            boolean fresh = Pods.annotation(member.pod(), ANNOTATION)
                    .filter(value -> value.startsWith(token))
                    .isEmpty();
            if (fresh || awaited.stream().anyMatch(one -> one.name().equals(member.name()))) {
                try {
                    config.state()
                            .api()
                            .pods()
                            .resource(member.pod())
                            .patch(PatchContext.of(PatchType.JSON_MERGE), patch);
                } catch (KubernetesClientException failure) {
                    if (!Faults.hasCode(failure, 404)) {
                        throw failure;
                    }
                }
            }
        }
    }
}
