package dev.dbops.platform.kubeblocks;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.dbops.attempt.Faults;
import dev.dbops.attempt.Heartbeat;
import dev.dbops.failure.Failures;
import dev.dbops.failure.PermanentFailure;
import dev.dbops.kubernetes.Pods;
import dev.dbops.kubernetes.Redactor;
import io.fabric8.kubernetes.api.model.ContainerPort;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.StatusBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;

/** The sidecar of KubeBlocks 1.0. It answers 200 for failures too. */
record Agent(KubernetesClient api, Pod pod) {
    static final String CONTAINER = "kbagent";

    private static final int DEFAULT_PORT = 3501;
    private static final Duration TIME_TO_ANSWER = Duration.ofSeconds(15);

    /** No definition can have this action, so the agent only says so. */
    private static final String KNOCK = "{\"action\":\"dbops-knock\"}";

    /**
     * Returns when the action has ended well, or may still be at work. The call blocks, because the agent would hand the
     * uncollected result of a non-blocking one to the next switchover in place of running that.
     */
    void run(String action, ObjectNode parameters, Duration limit) {
        ObjectNode request =
                JsonNodeFactory.instance.objectNode().put("action", action).set("parameters", parameters);
        Optional<AgentRoute.Reply> reply = post(route(), request.toString(), limit);
        if (reply.isEmpty()) {
            return;
        }
        JsonNode answer = reply.get().body();
        int code = reply.get().status();
        if (code != 200) {
            throw new KubernetesClientException(new StatusBuilder()
                    .withCode(code)
                    .withMessage("the agent in " + Pods.name(pod) + " answered " + code + "; "
                            + Redactor.quote(answer.path("message").asText("")))
                    .build());
        }
        String error = answer.path("error").asText("");
        if (error.equals("busy")) {
            throw new IllegalStateException("the agent in " + Pods.name(pod) + " is busy");
        } else if (!Set.of("", "timedOut", "inProgress").contains(error)) {
            throw new PermanentFailure("the " + action + " action in " + Pods.name(pod) + " ended with '" + error
                    + "'; " + Redactor.quote(answer.path("message").asText("")));
        }
    }

    /** Found before the action is sent, since silence after that could not be told from an action that is still at work. */
    private AgentRoute route() {
        List<String> troubles = new ArrayList<>();
        int forbidden = 0;
        for (AgentRoute route : AgentRoute.values()) {
            try {
                int status = post(route, KNOCK, TIME_TO_ANSWER)
                        .map(AgentRoute.Reply::status)
                        .orElse(0);
                if (status == 200) {
                    return route;
                }
                forbidden += status == 403 ? 1 : 0;
                troubles.add(route.resource
                        + (status == 403
                                ? " is forbidden to the worker"
                                : status == 0 ? " gave no answer" : " answered " + status));
            } catch (RuntimeException fault) {
                Faults.rethrowIfFatal(fault);
                troubles.add(route.resource + " failed (" + Failures.message(fault) + ")");
            }
        }
        String message = "the agent in " + Pods.name(pod) + " cannot be reached: " + String.join(", and ", troubles);
        throw forbidden == troubles.size() ? new PermanentFailure(message) : new IllegalStateException(message);
    }

    /** Empty where no answer came in time. */
    private Optional<AgentRoute.Reply> post(AgentRoute route, String body, Duration limit) {
        CompletableFuture<AgentRoute.Reply> pending = route.post(api, pod, port(), body, limit);
        try {
            return Optional.of(Heartbeat.await(pending, limit));
        } catch (TimeoutException stillAtWork) {
            return Optional.empty();
        } finally {
            pending.cancel(true);
        }
    }

    private int port() {
        return pod.getSpec().getContainers().stream()
                .filter(container -> container.getName().equals(CONTAINER))
                .flatMap(container -> container.getPorts().stream())
                .filter(port -> "http".equals(port.getName()))
                .map(ContainerPort::getContainerPort)
                .findFirst()
                .orElse(DEFAULT_PORT);
    }
}
