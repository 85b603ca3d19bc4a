package dev.dbops.kubernetes;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.ContainerResource;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs commands through the pods/exec API. */
public record ExecShell(KubernetesClient api) implements PodShell {
    @Override
    public Result run(Pod pod, String container, List<String> command, @Nullable String input, Duration limit) {
        try (Exec exec = start(pod, container, command, input != null)) {
            return exec.exchange(input, null, limit);
        }
    }

    @Override
    public Dialogue converse(Pod pod, String container, List<String> command) {
        return start(pod, container, command, true);
    }

    private Exec start(Pod pod, String container, List<String> command, boolean hasInput) {
        ContainerResource target = container(api, pod, container);
        return new Exec(pod, hasInput ? target.redirectingInput() : target, command);
    }

    static ContainerResource container(KubernetesClient api, Pod pod, String container) {
        return api.pods()
                .inNamespace(Pods.namespace(pod))
                .withName(Pods.name(pod))
                .inContainer(container);
    }
}
