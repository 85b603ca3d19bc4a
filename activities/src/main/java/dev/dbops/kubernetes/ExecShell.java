package dev.dbops.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.dbops.attempt.Pulse;
import dev.dbops.operation.Durations;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.ContainerResource;
import io.fabric8.kubernetes.client.dsl.ExecWatch;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Kubernetes' exec. */
final class ExecShell implements PodShell {
    private final KubernetesClient api;

    ExecShell(KubernetesClient api) {
        this.api = api;
    }

    @Override
    public Result run(Pod pod, String container, List<String> command, @Nullable String input, Duration limit) {
        String name = pod.getMetadata().getName();
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        ContainerResource target = api.pods()
                .inNamespace(pod.getMetadata().getNamespace())
                .withName(name)
                .inContainer(container);
        try (ExecWatch exec = (input == null ? target : target.redirectingInput())
                .writingOutput(output)
                .writingError(errors)
                .exec(command.toArray(String[]::new))) {
            if (input != null) {
                exec.getInput().write(input.getBytes(UTF_8));
                exec.getInput().flush();
            }
            Integer code = Pulse.await(exec.exitCode(), limit);
            if (code == null || code < 0) {
                throw new IllegalStateException("the connection to " + name + " closed before its command ended");
            }
            return new Result(code, output.toString(UTF_8), errors.toString(UTF_8));
        } catch (TimeoutException | IOException unknown) {
            throw new IllegalStateException(
                    "a command in " + name + " did not end within " + Durations.format(limit), unknown);
        }
    }
}
