package dev.dbops.engine.postgres.patroni;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ticker;
import dev.dbops.attempt.Faults;
import dev.dbops.attempt.Heartbeat;
import dev.dbops.component.ComponentState;
import dev.dbops.engine.Scripts;
import dev.dbops.kubernetes.PodShell;
import dev.dbops.kubernetes.Pods;
import dev.dbops.temporal.Payloads;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerPort;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.utils.URLUtils;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Patroni's REST API. Reads go through the API server's proxy, which is quick. Writes, and reads that the proxy cannot
 * make (client certificates, network policies), run inside the pod, with the credentials that Patroni has there.
 */
public final class PatroniApi {
    private static final String SCRIPT = Scripts.read(PatroniApi.class, "call.py");
    private static final Duration LIMIT = Duration.ofSeconds(60);

    private static final BlockedProxies BLOCKED = new BlockedProxies(Ticker.systemTicker());

    private final Container container;
    private volatile boolean proxyUseless;

    /** An HTTP answer. */
    public record Reply(int status, String body) {}

    PatroniApi(Container container) {
        this.container = container;
    }

    /**
     * What GET /patroni gives. /health gives the same at once, where /patroni sleeps for a second or two if PostgreSQL takes no
     * connection yet. That second try is wanted only when Patroni has merely lost its own connection.
     */
    JsonNode status(ComponentState state, Pod pod) {
        JsonNode status = read(state, pod, "/health");
        return status.path("state").asText().equals("unknown") ? read(state, pod, "/patroni") : status;
    }

    public JsonNode read(ComponentState state, Pod pod, String path) {
        long start = System.nanoTime();
        Optional<JsonNode> proxied =
                proxyUseless || BLOCKED.contains(state.cluster()) ? Optional.empty() : throughProxy(state, pod, path);
        Duration waited = Duration.ofNanos(System.nanoTime() - start);
        return proxied.orElseGet(() -> {
            Reply reply = call(state, pod, "GET", path, null);
            JsonNode answer = answerIn(reply)
                    .orElseThrow(() -> new IllegalStateException(
                            reply.status() == 200
                                    ? "the answer is not Patroni's"
                                    : "Patroni answered " + reply.status() + " for " + path));
            proxyUseless = true;
            BLOCKED.failed(state.cluster(), waited);
            return answer;
        });
    }

    /** Status 0 means that the request was sent and no answer came. Throws where it was not sent, or may not have been. */
    public Reply call(ComponentState state, Pod pod, String method, String path, @Nullable JsonNode body) {
        PodShell.Result result = state.shell()
                .run(
                        pod,
                        container.getName(),
                        List.of("python3", "-c", SCRIPT, method, path),
                        body == null ? null : body + "\n",
                        LIMIT);
        String[] lines = result.output().split("\n", 2);
        if (!result.succeeded() || lines.length < 2) {
            throw new IllegalStateException("Patroni's API in " + Pods.name(pod) + " cannot be reached ("
                    + lines[0].strip().replaceFirst("^(TimeoutError|timeout)$", "timed out") + ")");
        }
        return new Reply(Integer.parseInt(lines[0].strip()), lines[1]);
    }

    /** The PostgreSQL parameters that Patroni's own configuration sets, each with the path or the variable that does. */
    Map<String, String> localParameters(ComponentState state, Pod pod) {
        return answerIn(call(state, pod, "LOCAL", "/", null))
                .orElseThrow(() -> new IllegalStateException("Patroni's own configuration could not be read"))
                .propertyStream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, entry -> entry.getValue().asText()));
    }

    private Optional<JsonNode> throughProxy(ComponentState state, Pod pod, String path) {
        HttpClient http = state.api().getHttpClient();
        HttpRequest request = http.newHttpRequestBuilder()
                .uri(URLUtils.join(
                        state.api().getMasterUrl().toString(),
                        "api/v1/namespaces",
                        pod.getMetadata().getNamespace(),
                        "pods",
                        scheme() + ":" + Pods.name(pod) + ":" + port(),
                        "proxy" + path))
                .timeout(state.api().getConfiguration().getRequestTimeout(), TimeUnit.MILLISECONDS)
                .build();
        try {
            HttpResponse<String> response = Heartbeat.await(http.sendAsync(request, String.class), LIMIT);
            return answerIn(new Reply(response.code(), requireNonNullElse(response.body(), "")));
        } catch (TimeoutException silent) {
            return Optional.empty();
        } catch (RuntimeException fault) {
            Faults.rethrowIfFatal(fault);
            return Optional.empty();
        }
    }

    /** A health check's 503 carries the member's state. The API server's own 503 does not. */
    static Optional<JsonNode> answerIn(Reply reply) {
        try {
            return Optional.of(Payloads.json().readTree(reply.body()))
                    .filter(json ->
                            json.isObject() && (reply.status() == 200 || (reply.status() == 503 && json.has("state"))));
        } catch (JsonProcessingException notJson) {
            return Optional.empty(); // its message would quote the body, and Patroni's configuration may hold passwords
        }
    }

    private String scheme() {
        boolean tls = container.getEnv().stream().anyMatch(env -> env.getName().equals("PATRONI_RESTAPI_CERTFILE"))
                || Stream.of(container.getReadinessProbe(), container.getLivenessProbe())
                        .anyMatch(probe -> probe != null
                                && probe.getHttpGet() != null
                                && "HTTPS".equals(probe.getHttpGet().getScheme()));
        return tls ? "https" : "http";
    }

    private int port() {
        return container.getPorts().stream()
                .filter(port -> String.valueOf(port.getName()).matches("patroni.*|rest-?api"))
                .map(ContainerPort::getContainerPort)
                .findFirst()
                .orElse(8008);
    }
}
