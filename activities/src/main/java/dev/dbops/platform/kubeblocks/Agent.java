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
import dev.dbops.platform.Document;
import io.fabric8.kubernetes.api.model.ContainerPort;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.StatusBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.http.HttpClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Calls kbagent, the sidecar of KubeBlocks 1.0. The sidecar returns HTTP 200 even when an action fails. */
record Agent(KubernetesClient api, Pod pod) {
    static final String CONTAINER = "kbagent";

    private static final String PATH = "/v1.0/action";
    private static final int DEFAULT_PORT = 3501;
    private static final Duration TIME_TO_ANSWER = Duration.ofSeconds(15);

    /** The preferred way to reach kbagent. A port-forward goes through the kubelet, so no firewall or NetworkPolicy blocks it. */
    private static final String PORT_FORWARD = "pods/portforward";

    /** The fallback way to reach kbagent, for a worker that may not port-forward, and for sandboxed pods, where port-forwarding does not work. */
    private static final String PROXY = "pods/proxy";

    /** A request for an action that does not exist, sent only to test the connection to kbagent. */
    private static final String PROBE = "{\"action\":\"dbops-knock\"}";

    /** The HTTP response from kbagent, or from the API server if the API server refused the request. */
    record Reply(int status, JsonNode body) {}

    /**
     * Runs an action in kbagent, and returns on success or on a timeout. The call is blocking, because after a non-blocking call, kbagent would
     * answer the next switchover request with this call's result instead of running it.
     */
    void run(String action, ObjectNode parameters, Duration limit) {
        ObjectNode request =
                JsonNodeFactory.instance.objectNode().put("action", action).set("parameters", parameters);
        Optional<Reply> reply = post(route(), request.toString(), limit);
        if (reply.isEmpty()) {
            return;
        }
        JsonNode answer = reply.get().body();
        int code = reply.get().status();
        String error = answer.path("error").asText("");
        String says = Redactor.quote(answer.path("message").asText(""));
        if (code != 200) {
            String message = "the kbagent sidecar in " + Pods.name(pod) + " answered " + code + "; " + says;
            throw new KubernetesClientException(
                    new StatusBuilder().withCode(code).withMessage(message).build());
        } else if (error.equals("busy")) {
            throw new IllegalStateException("the kbagent sidecar in " + Pods.name(pod) + " is busy");
        } else if (!Set.of("", "timedOut", "inProgress").contains(error)) {
            throw new PermanentFailure(
                    "the " + action + " action in " + Pods.name(pod) + " ended with '" + error + "'; " + says);
        }
    }

    /** Returns the first of port-forward and proxy that reaches kbagent. Tested up front, since a dead connection looks just like a slow action. */
    private String route() {
        List<String> errors = new ArrayList<>();
        int forbidden = 0;
        for (String route : List.of(PORT_FORWARD, PROXY)) {
            try {
                int status =
                        post(route, PROBE, TIME_TO_ANSWER).map(Reply::status).orElse(0);
                if (status == 200) {
                    return route;
                }
                forbidden += status == 403 ? 1 : 0;
                String problem = status == 0 ? " did not respond" : " answered " + status;
                errors.add(route + (status == 403 ? " is forbidden to the worker" : problem));
            } catch (RuntimeException fault) {
                Faults.rethrowIfFatal(fault);
                errors.add(route + " failed (" + Failures.message(fault) + ")");
            }
        }
        String message =
                "the kbagent sidecar in " + Pods.name(pod) + " cannot be reached: " + String.join(", and ", errors);
        throw forbidden == errors.size() ? new PermanentFailure(message) : new IllegalStateException(message);
    }

    /** Sends a request to kbagent and returns the reply, or empty on a timeout. */
    private Optional<Reply> post(String route, String body, Duration limit) {
        CompletableFuture<Reply> pending =
                route.equals(PORT_FORWARD) ? ForwardedPost.send(api, pod, port(), PATH, body) : proxy(body, limit);
        try {
            return Optional.of(Heartbeat.await(pending, limit));
        } catch (TimeoutException stillRunning) {
            return Optional.empty();
        } finally {
            pending.cancel(true);
        }
    }

    private CompletableFuture<Reply> proxy(String body, Duration limit) {
        HttpClient http = api.getHttpClient();
        String url = api.getMasterUrl().toString().replaceAll("/$", "") + "/api/v1/namespaces/" + Pods.namespace(pod)
                + "/pods/" + Pods.name(pod) + ":" + port() + "/proxy" + PATH;
        var request = http.newHttpRequestBuilder()
                .uri(url)
                .post("application/json", body)
                .timeout(limit.toSeconds() + 5, TimeUnit.SECONDS)
                .build();
        return http.sendAsync(request, String.class)
                .thenApply(response -> new Reply(response.code(), Document.parse(response.body())));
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
